"""Measuring the answers of a log: the rate of unsupported ones, and the difference between two logs."""
