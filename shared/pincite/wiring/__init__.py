"""Builds the adapters that the settings ask for."""
