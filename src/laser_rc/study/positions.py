"""Choose part of a grid by the values of its axes, as they are typed."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from laser_rc.runs.trial import Setup
from laser_rc.study.grid import Grid
from laser_rc.validation import InputError, located, lower_case_keys, unknown


def find_positions(grid: Grid, at: Mapping[str, str], *, one_run: bool) -> dict[str, int]:
    """Any axis of a linked group can choose the place along its dimension."""
    axes, labels = grid.points, grid.labels | {"seed": grid.seeds}
    along = {axis: dim for dim, group in grid.dims.items() for axis in group} | {"seed": "seed"}
    left: dict[str, Sequence[int]] = {
        dim: [0] for dim, values in axes.items() if one_run and not values[1:]
    }
    for axis, text in lower_case_keys(dict(at)).items():
        if axis not in labels:
            raise InputError("--at: " + unknown("axis", axis, labels))
        among = left.get(along[axis], range(len(labels[axis])))
        with located("--at"):
            wanted = grid.in_si(axis, text)
        left[along[axis]] = [i for i in among if _is_spelled(labels[axis][i], wanted)]
        if not left[along[axis]]:
            choices = [labels[axis][i] for i in among]
            raise InputError(f"--at: {axis} has no value {text}; choose from {choices!r:.200}")
    for dim in (dim for dim in left if len(left[dim]) > 1):
        raise InputError(
            f"--at: several cells fit; also fix another of {', '.join(grid.dims[dim])}"
        )
    positions = {dim: found[0] for dim, found in left.items()}
    if one_run and (free := [dim for dim in axes if dim not in positions]):
        example = " ".join(f"--at {dim}={axes[dim][0]}" for dim in free)
        raise InputError(f"this format holds one run; choose it, for example with {example}")
    return positions


def _is_spelled(value: Any, text: str | float) -> bool:
    try:
        return bool(value == float(text))
    except ValueError:
        return str(value).casefold() == str(text).casefold()


def cell_at(grid: Grid, positions: Mapping[str, int]) -> Setup:
    along = [positions[dim] for dim in grid.dims]
    return grid.cell(int(np.ravel_multi_index(along, grid.shape)) if along else 0)
