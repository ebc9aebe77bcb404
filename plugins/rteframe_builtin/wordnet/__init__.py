"""WordNet as rteframe needs it, in a cache that NLTK fills once."""
