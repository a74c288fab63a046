"""Word, RTF and OpenDocument text files."""
