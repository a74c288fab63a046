"""From positions to pages, lines and boxes, and pages as people write them."""
