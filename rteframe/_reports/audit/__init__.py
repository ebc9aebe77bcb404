"""Showing an audit."""
