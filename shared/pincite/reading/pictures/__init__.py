"""Pictures within a document: which of them hold words, and how those join its text."""
