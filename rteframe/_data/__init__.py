"""Sentences, pairs and datasets."""
