"""The verbs of `Pincite`, on a served or deployed tenant."""
