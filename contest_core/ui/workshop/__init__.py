"""The parts of the lessons, and of the pages for a class."""
