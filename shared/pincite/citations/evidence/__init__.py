"""Taking passages apart into what can be quoted."""
