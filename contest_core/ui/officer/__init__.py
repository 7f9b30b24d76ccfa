"""The parts of the pages for officers and admins."""
