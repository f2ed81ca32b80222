"""Figures, drawn from reduced maps alone."""
