"""Writing a report in each output format. `writers.py` lists the formats."""
