"""Columns of numbers from the files that a lab has."""
