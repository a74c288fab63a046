"""What stands behind the ports. No folder here imports another."""
