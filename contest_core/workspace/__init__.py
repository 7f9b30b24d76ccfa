"""A lender's folder: its settings, data and model versions, and what is worked out once for each."""
