"""The `contest` command."""
