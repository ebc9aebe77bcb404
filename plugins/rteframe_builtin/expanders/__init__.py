"""Sources of related terms."""
