"""Counterfactuals sorted for their reader: what could be changed, and what should not have mattered."""
