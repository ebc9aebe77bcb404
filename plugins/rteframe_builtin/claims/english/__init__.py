"""The rules that are particular to English."""
