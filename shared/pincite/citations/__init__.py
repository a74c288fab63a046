"""Finds the evidence for each sentence of a reply, and checks the sentence against it. No I/O."""
