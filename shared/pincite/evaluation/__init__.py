"""Measures search, citations and answers against questions whose pages or answers are known."""
