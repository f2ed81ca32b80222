"""Searches: an optimiser makes trials, one generation after another."""
