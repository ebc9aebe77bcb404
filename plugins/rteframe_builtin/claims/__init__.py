"""Checking an answer against its sources, a sentence at a time."""
