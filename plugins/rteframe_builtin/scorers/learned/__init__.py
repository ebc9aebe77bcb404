"""Scorers that learn which words matter from the labels of the training side."""
