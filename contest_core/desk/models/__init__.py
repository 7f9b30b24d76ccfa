"""The lender's past loans and model versions."""
