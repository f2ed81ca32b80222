"""Lay runs out in lanes and drive the kernel in bounded blocks."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.kernels.lanes import PART
from laser_rc.models.counting.drive import initial_carriers, modulation, noise_seed
from laser_rc.models.counting.fast.kernel import Row, compile_kernel
from laser_rc.models.counting.parameters import Laser
from laser_rc.models.counting.stepping import LANES, Shape, delay_in_steps, dim_below

_STEPS_PER_CALL = 500_000
_CACHE_LINE = 64


def _column(laser: Laser, u: Floats, shape: Shape) -> list[float]:
    step = laser.node_spacing / shape.steps
    noisy = shape.method == "fast"
    values = {
        Row.BIAS: laser.p_dc * laser.threshold_pump * step,
        Row.DECAY: laser.carrier_decay * step,
        Row.COUPLING: laser.beta * laser.carrier_decay * step,
        Row.LOSS: laser.cavity_decay * step,
        Row.ETA: laser.eta,
        # A mean field has no first photon, so the rate equations take every one.
        Row.EVERY_PHOTON: laser.seeding == "every-photon" or not noisy,
        Row.LATE_SHARE: delay_in_steps(laser, shape.steps) - shape.delay_steps,
        Row.DIM_BELOW: dim_below(laser.cavity_decay * step, laser.eta),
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


def run_lanes(
    lasers: Sequence[Laser], inputs: Sequence[Floats], shape: Shape, responses: Floats
) -> Iterator[None]:
    """Fill `responses` (run, slot) for up to `LANES` runs, yielding between blocks of work."""
    width = PART if len(lasers) <= PART else LANES
    advance = compile_kernel(width, shape.detector == "integrate", shape.method == "fast")
    pumps = [laser.threshold_pump * laser.node_spacing / shape.steps for laser in lasers]
    arguments = (
        _lane_table([_column(*run, shape) for run in zip(lasers, inputs, strict=True)], width),
        _lane_table([noise_seed(laser).generate_state(4) for laser in lasers], width, np.uint32),
        _lane_table([modulation(a) * pump for a, pump in zip(lasers, pumps, strict=True)], width),
        _lane_table([u.astype(np.float32) for u in inputs], width),
        _lane_table([np.zeros(shape.delay_steps + 1, np.float32)], width),
    )
    slots = responses.shape[1]
    block = max(1, _STEPS_PER_CALL // shape.steps)
    for first in range(0, slots, block):
        advance(*arguments, shape.steps, first, min(first + block, slots), responses)
        yield
