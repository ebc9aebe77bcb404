"""The record of a run, and the folders that hold runs."""
