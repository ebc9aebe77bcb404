"""Showing single pairs: predictions, claims, scores and a search's matches."""
