"""Web pages, the HTML within other files, and EPUB books."""
