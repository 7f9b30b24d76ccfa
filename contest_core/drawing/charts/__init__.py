"""Plotly figures. Each takes a finished result, and none relies on colour alone."""
