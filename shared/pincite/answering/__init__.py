"""From a question to a cited answer, and what users keep of it."""
