"""Words, sentences, figures and tables in plain text."""
