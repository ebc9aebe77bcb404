"""Systems: assembled, fitted and put to work."""
