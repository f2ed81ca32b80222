"""The laser with an optical phase. Importing it does not import numba."""

from laser_rc.models.coherent.laser import CoherentLaser

__all__ = ["CoherentLaser"]
