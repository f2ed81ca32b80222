"""The one way into the engines. Each turns an array of pump values into light, in place."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.kernels.compiling import kernel
from laser_rc.models.counting.bandwidth import LowPass
from laser_rc.models.counting.exact import Events
from laser_rc.models.counting.fast.pool import LaneRun, Pool
from laser_rc.models.counting.laser import Laser
from laser_rc.models.counting.recurrence import Recurrence
from laser_rc.models.counting.stepping import PIECE_SLOTS, Shape
from laser_rc.models.drive import modulation

_ONE_AT_A_TIME = {"exact": Events, "recurrence": Recurrence}


@kernel
def _write_pump(bias: float, swings: Any, u: Any, pump: Any) -> None:
    """`swings` is (channel, slot), and `pump` (sample, slot)."""
    sums = np.empty(pump.shape[1])
    for sample in range(len(u)):
        sums[:] = bias
        for channel in range(len(swings)):
            value = u[sample, channel]
            for slot in range(len(sums)):
                sums[slot] += value * swings[channel, slot]
        for slot in range(len(sums)):
            pump[sample, slot] = max(sums[slot], 0.0)


class _Run:
    """What lies around an engine: the mask before it, and any filter after it."""

    def __init__(self, laser: Laser, shape: Shape, u: Floats) -> None:
        engine: Any = _ONE_AT_A_TIME.get(shape.method, LaneRun)
        self.engine = engine(
            laser, shape, min(laser.waveform(u[:1])[0, 0], 1) * laser.threshold_carriers
        )
        self._bias = laser.p_dc * self.engine.threshold
        swings = modulation(laser, shape.channels) * self.engine.threshold
        self._swings = np.repeat(swings, shape.bins, axis=1)
        self._filter = LowPass(laser, shape.bins) if shape.filtered else None
        self._shape = shape

    def pieces(self, u: Floats, response: Floats) -> Iterator[Floats]:
        """Flat arrays of pump, each of which must be light when the next is asked for."""
        shape, slots = self._shape, self._swings.shape[1]
        # Compiled code checks no index.
        if (u.shape[1], response.shape) != (shape.channels, (len(u), shape.nodes)):
            raise ValueError(f"input {u.shape} and response {response.shape} do not fit {shape}")
        in_place = response.flags.c_contiguous and response.dtype == self.engine.dtype
        length = max(1, PIECE_SLOTS // slots)
        scratch = None
        if self._filter or not in_place:
            scratch = np.empty((min(length, len(u)), slots), self.engine.dtype)
        for first in range(0, len(u), length):
            target = response[first : first + length]
            piece = target if scratch is None else scratch[: len(target)]
            _write_pump(self._bias, self._swings, u[first : first + length], piece)
            yield piece.reshape(-1)
            if scratch is not None:
                target[:] = self._filter(piece) if self._filter else piece


class Batch:
    """Runs of one method and detector, which keep their state between inputs."""

    def __init__(self, lasers: Sequence[Laser], shapes: Sequence[Shape]) -> None:
        self._lasers, self._shapes = lasers, shapes
        self._runs: list[_Run] = []

    def advance(self, inputs: Sequence[Floats], responses: Sequence[Floats]) -> Iterator[None]:
        if not any(map(len, inputs)):
            return
        if not self._runs:  # the first sample sets the carriers
            self._runs = list(map(_Run, self._lasers, self._shapes, inputs))
            if self._shapes[0].in_lanes:
                self._pool = Pool([run.engine for run in self._runs], self._shapes[0])
        arrays = zip(self._runs, inputs, responses, strict=True)
        pieces = [run.pieces(u, response) for run, u, response in arrays]
        if self._shapes[0].in_lanes:
            yield from self._pool.advance(pieces)
            return
        for run, own in zip(self._runs, pieces, strict=True):
            for piece in own:
                yield from run.engine.advance(piece)
