"""What a workspace keeps on disk."""
