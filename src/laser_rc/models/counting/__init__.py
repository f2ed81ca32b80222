"""The laser, counted in whole carriers and photons. Importing it does not import numba."""

from laser_rc.models.counting.laser import Laser

__all__ = ["Laser"]
