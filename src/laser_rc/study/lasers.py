"""What `plan` says of each sweep's and search's lasers, so that a wrong unit shows at once."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from laser_rc.models.device import Device
from laser_rc.study.grid import Grid
from laser_rc.study.grids import Grids
from laser_rc.units import with_unit

Ranges = dict[str, list[float]]
_MOST_CELLS = 2000


def _ranges(grids: Iterable[Grid]) -> Ranges:
    found = defaultdict(list)
    for grid in grids:
        count = min(grid.size, _MOST_CELLS)
        for place in range(count):
            laser = grid.reservoir(place * (grid.size - 1) // max(1, count - 1))
            for name, value in laser.characteristics().items() if isinstance(laser, Device) else ():
                found[name].append(value)
    return {name: [min(values), max(values)] for name, values in found.items()}


def characteristics(grids: Grids) -> dict[str, Ranges]:
    """The least and the most of each, in SI units, for the solitary lasers at their bias."""
    found = {name: _ranges([sweep.grid]) for name, sweep in grids.sweeps.items()}
    found |= {name: _ranges(course.first_grids) for name, course in grids.searches.items()}
    return {name: ranges for name, ranges in found.items() if ranges}


def _spelled(ends: list[float], unit: str = "") -> str:
    def one(value: float) -> str:
        if unit:
            return with_unit(value, unit, 3)
        return f"{value:,.0f}" if 100 <= value < 1e6 else f"{value:.3g}"

    return " to ".join(dict.fromkeys(map(one, ends)))


def in_words(ranges: Mapping[str, list[float]]) -> str:
    relaxation = ranges["relaxation_frequency"]
    return (
        f"threshold {_spelled(ranges['threshold_current'], 'A')} "
        f"({_spelled(ranges['threshold_carriers'])} carriers), "
        f"{_spelled(ranges['photons'])} photons, "
        + (f"relaxation {_spelled(relaxation, 'Hz')}" if any(relaxation) else "not above threshold")
    )
