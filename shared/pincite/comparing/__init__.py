"""Comparing stored versions: which two, and their changes as citations. `alignment` finds the changes."""
