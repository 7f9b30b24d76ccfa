"""The lender's stored decisions: how they arrive, their access codes and their notices."""
