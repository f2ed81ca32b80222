"""The drive of one cell, sampled for a waveform generator."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.models.slotted import Slotted
from laser_rc.study.grid import Grid
from laser_rc.study.positions import cell_at, find_positions
from laser_rc.validation import InputError, Number, Settings, described, validated

MOST_VALUES = 100_000_000
_BLOCK = 1 << 20
_SLACK = 1e-12
"""A time that is a slot's edge but for rounding belongs to the slot that begins there."""


class _Generator(Settings):
    sample_rate: Number = described(..., "sample rate", unit="Hz", gt=0, le=1e18)


class Drive(NamedTuple):
    values: Floats
    """Value k is that of the slot which holds the time k / sample_rate."""
    sample_rate: float
    reservoir: Slotted
    u: Floats
    """The input, shape (sample, channel)."""

    @classmethod
    def of(cls, grid: Grid, sample_rate: Any, at: Mapping[str, str]) -> "Drive":
        """`at` chooses the cell. Axes that leave the drive alone need no choice."""
        rate = validated(_Generator, {"sample_rate": sample_rate}).sample_rate
        reservoir, u = _driven(grid, find_positions(grid, at, one_run=False))
        per_slot, slots = rate * reservoir.node_spacing, reservoir.waveform(u).ravel()
        if per_slot < 1 - 1e-9:
            raise InputError(
                f"sample_rate: {rate:g} Hz would skip slots of {reservoir.node_spacing:g} s; "
                f"give {1 / reservoir.node_spacing:g} Hz or more, or lengthen node_spacing"
            )
        # A spacing such as 4 ns / 3 is kept to twelve digits, and must still fit its rate.
        if math.isclose(per_slot, round(per_slot), rel_tol=1e-10):
            per_slot = round(per_slot)
        if (count := math.ceil(len(slots) * per_slot * (1 - _SLACK))) > MOST_VALUES:
            raise InputError(
                f"the drive would have {count:,} values, past the limit of {MOST_VALUES:,}; "
                "lower the sample rate, or use fewer samples"
            )
        values = np.empty(count)
        for first in range(0, count, _BLOCK):
            places = np.arange(first, min(first + _BLOCK, count)) * ((1 + _SLACK) / per_slot)
            values[first : first + _BLOCK] = slots.take(places.astype(np.int64), mode="clip")
        return cls(values, rate, reservoir, u)

    def times(self, first: int = 0, count: int = MOST_VALUES) -> Floats:
        return np.arange(first, min(first + count, len(self.values))) / self.sample_rate

    def facts(self) -> dict[str, float]:
        """What its recording must be read with."""
        reservoir = self.reservoir
        mask_seed = reservoir.seed if reservoir.mask_seed is None else reservoir.mask_seed
        facts = {"nodes": reservoir.nodes, "node_spacing": reservoir.node_spacing}
        return facts if reservoir.mask_rows else facts | {"mask_seed": mask_seed}

    def summary(self) -> str:
        count, per_slot = len(self.values), self.sample_rate * self.reservoir.node_spacing
        is_even = math.isclose(per_slot, round(per_slot), rel_tol=1e-10)
        facts = ", ".join(f"{name}: {value}" for name, value in self.facts().items())
        return (
            f"{count:,} values from {self.values.min():.4g} to {self.values.max():.4g}, over "
            f"{count / self.sample_rate:.4g} s. A slot has {per_slot:.4g} of them"
            f"{'' if is_even else ' on average, so slots differ in length'}.\n"
            f"Score its recording with {{{facts}}}."
        )


def _driven(grid: Grid, positions: dict[str, int]) -> tuple[Slotted, Floats]:
    seed = grid.seeds[positions.pop("seed", 0)]

    def at(moved: Mapping[str, int]) -> tuple[Slotted, Floats]:
        cell = cell_at(grid, dict.fromkeys(grid.dims, 0) | positions | dict(moved))
        if not isinstance(cell.reservoir, Slotted):
            raise InputError(
                f"model {cell.reservoir.model} has no slots, and so no drive; choose a laser"
            )
        return cell.reservoir.seeded(seed), cell.scoring.data.input

    reservoir, u = at({})
    waveform = reservoir.waveform(u)

    def differs(dim: str, position: int) -> bool:
        other, its_input = at({dim: position})
        is_same = np.array_equal(other.waveform(its_input), waveform)
        return not is_same or other.node_spacing != reservoir.node_spacing

    free = (dim for dim in grid.dims if dim not in positions)
    if open_dims := [d for d in free if any(differs(d, i) for i in range(1, len(grid.axes[d])))]:
        example = " ".join(f"--at {dim}={grid.labels[dim][0]}" for dim in open_dims)
        raise InputError(f"the cells have different drives; choose one, for example with {example}")
    return reservoir, u
