"""Ways to turn scores into decisions."""
