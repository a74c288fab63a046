"""Which words each sentence of a reply rests on, and whether they bear it out. No I/O."""
