"""Showing a leaderboard: its tables, plots and page."""
