"""Listing a library's tables, and answering SQL over them."""
