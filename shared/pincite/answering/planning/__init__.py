"""Deciding what to search for, and searching for it."""
