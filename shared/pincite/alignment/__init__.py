"""Finding what differs between two documents. Start at `changes.find_changes`."""
