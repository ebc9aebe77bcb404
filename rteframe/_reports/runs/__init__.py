"""Showing one run, its errors, and two runs side by side."""
