"""Plugins, and the parts that specs name."""
