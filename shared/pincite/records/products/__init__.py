"""Product lists and their links, as stored."""
