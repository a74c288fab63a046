"""Everything that touches a PDF's bytes. It runs in a child process, so that a crash costs one page."""
