"""The account of one decision, which everything else shows."""
