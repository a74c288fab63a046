"""From what is printed on pages, or written in a file, to a document's text. No I/O."""
