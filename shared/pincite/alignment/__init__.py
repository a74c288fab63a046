"""What differs between two texts. `changes.find_changes` is the way in."""
