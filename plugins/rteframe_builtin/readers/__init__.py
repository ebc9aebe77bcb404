"""Readers for the field's formats and for people's own tables."""
