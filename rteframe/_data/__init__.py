"""Sentences, pairs and datasets: how they are read, split and decided."""
