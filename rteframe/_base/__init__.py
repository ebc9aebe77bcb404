"""Errors, messages and hashes: what every layer uses."""
