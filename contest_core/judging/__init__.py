"""Whether there are grounds to overturn a decision: rules, evidence, the test of each ground, and the verdict."""
