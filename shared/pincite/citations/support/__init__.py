"""Comparing a claim with its evidence."""
