"""Benchmarks. Each times Contest and its peers in one run, and prints Markdown tables."""
