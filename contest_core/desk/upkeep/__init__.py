"""What an admin does, and what the desk does by itself."""
