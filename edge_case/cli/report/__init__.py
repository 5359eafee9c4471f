"""What `eval` shows: its tables, which the terminal shares, and its HTML page."""
