"""Reservoirs."""
