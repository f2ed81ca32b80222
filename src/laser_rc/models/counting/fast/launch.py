"""Lay runs out in lanes and drive the kernel in bounded blocks."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.kernels.lanes import PART
from laser_rc.models.counting.drive import initial_carriers, modulation, noise_seed
from laser_rc.models.counting.fast.kernel import Row, compile_kernel
from laser_rc.models.counting.laser import Laser
from laser_rc.models.counting.stepping import LANES, Shape, delay_in_steps, dim_below

_STEPS_PER_CALL = 500_000
_CACHE_LINE = 64


def _column(laser: Laser, u: Floats, shape: Shape) -> list[float]:
    step = laser.node_spacing / shape.steps
    values = {
        Row.BIAS: laser.p_dc * laser.threshold_pump * step,
        Row.DECAY: laser.carrier_decay * step,
        Row.COUPLING: laser.beta * laser.carrier_decay * step,
        Row.LOSS: laser.cavity_decay * step,
        Row.ETA: laser.eta,
        Row.EVERY_PHOTON: laser.every_photon,
        Row.LATE_SHARE: delay_in_steps(laser, shape.steps) - shape.delay_steps,
        Row.DIM_BELOW: dim_below(laser, shape.steps),
        Row.CARRIERS: initial_carriers(laser, u),
        Row.IN_TRANSIT: 0.5,
    }
    return [values.get(row, 0.0) for row in Row]


def _lane_table(columns: Sequence[Any], width: int, dtype: type = np.float32) -> Any:
    """Columns side by side, on a cache line. Spare lanes repeat the last run."""
    size = len(columns[0]) * width
    memory = np.empty(size + _CACHE_LINE, dtype)  # type: ignore[var-annotated]
    start = -memory.ctypes.data % _CACHE_LINE // memory.itemsize
    table = memory[start : start + size].reshape(-1, width)
    table[:, : len(columns)] = np.transpose(columns)
    table[:, len(columns) :] = table[:, len(columns) - 1, None]
    return table


def _swings(laser: Laser, shape: Shape) -> Floats:
    """Carriers per step and unit of input, by node and then by channel."""
    threshold = laser.threshold_pump * laser.node_spacing / shape.steps
    return (modulation(laser, shape.channels) * threshold).T.ravel()


class Leaps:
    """Up to `LANES` runs side by side."""

    def __init__(self, lasers: Sequence[Laser], inputs: Sequence[Floats], shape: Shape) -> None:
        self._shape, self._oldest = shape, 0
        self._width = width = PART if len(lasers) <= PART else LANES
        noisy = shape.method == "fast"
        whole = noisy and shape.detector != "instant" and not shape.filtered
        self._advance = compile_kernel(width, shape.detector, noisy, whole)
        words = [noise_seed(laser).generate_state(4) for laser in lasers]
        self._tables = (
            _lane_table([_column(*run, shape) for run in zip(lasers, inputs, strict=True)], width),
            _lane_table(words, width, np.uint32),
            _lane_table([_swings(laser, shape) for laser in lasers], width),
            _lane_table([np.zeros(shape.delay_steps + 1, np.float32)], width),
        )

    def fill(self, inputs: Sequence[Floats], responses: Floats) -> Iterator[None]:
        shape, slots = self._shape, responses.shape[1]
        table = _lane_table([u.astype(np.float32).ravel() for u in inputs], self._width)
        block = max(1, _STEPS_PER_CALL // shape.steps)
        for first in range(0, slots, block):
            span = first, min(first + block, slots)
            self._oldest = self._advance(
                *self._tables, self._oldest, table, shape.channels, shape.steps, *span, responses
            )
            yield
