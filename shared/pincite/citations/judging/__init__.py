"""What a model that judges meaning is shown, and what its reply may change."""
