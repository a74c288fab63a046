"""Excel and OpenDocument workbooks, and CSV files."""
