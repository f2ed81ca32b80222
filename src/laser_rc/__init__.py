"""Reservoir computing with small, noisy lasers."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from laser_rc.version import RELEASE

if TYPE_CHECKING:
    from laser_rc.api.drives import make_drive
    from laser_rc.api.figures import figure
    from laser_rc.api.simulation import advance, simulate, start
    from laser_rc.api.studies import open_responses, run
    from laser_rc.api.transformer import LaserReservoir

__version__ = RELEASE
__all__ = [
    "LaserReservoir",
    "advance",
    "figure",
    "make_drive",
    "open_responses",
    "run",
    "simulate",
    "start",
]

# Loaded on first use, so that reading a study imports neither numba, xarray nor scikit-learn.
_HOMES = {
    "simulate": "simulation",
    "start": "simulation",
    "advance": "simulation",
    "figure": "figures",
    "run": "studies",
    "open_responses": "studies",
    "make_drive": "drives",
    "LaserReservoir": "transformer",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'laser_rc' has no attribute {name!r}")
    return getattr(import_module(f"laser_rc.api.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
