"""Explanations of one decision: counterfactuals, LIME, anchors, a field's own curve, and the main reasons."""
