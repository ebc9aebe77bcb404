"""Metrics beyond the five that every run records."""
