"""Linking a version to its product list."""
