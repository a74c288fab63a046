"""Comparing stored versions: choosing the two, and citing the changes that `alignment` finds."""
