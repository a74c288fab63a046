"""From the lines of a document's text to its typed tables."""
