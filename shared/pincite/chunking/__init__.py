"""Cutting a document's text into chunks. No I/O."""
