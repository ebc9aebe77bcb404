"""Files in and out: text, XML, JSON and tables."""
