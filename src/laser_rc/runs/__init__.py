"""Trials, and the one way to evaluate them. Knows nothing of studies."""
