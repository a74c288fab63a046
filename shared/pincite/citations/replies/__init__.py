"""Taking a reply apart into sentences and pointers."""
