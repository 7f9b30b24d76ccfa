"""What pages, commands and the Python interface call."""
