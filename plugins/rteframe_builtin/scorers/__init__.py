"""The papers' scorers and their relatives."""
