"""Answering with no language model, by quoting."""
