"""Runs, their metrics and statistics, and the store."""
