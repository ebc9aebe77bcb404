"""Ways to turn a string into terms."""
