"""Pre-filters on an inverted index."""
