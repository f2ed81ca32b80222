"""The one way into the engines. Each turns arrays of drive into light, in place."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from laser_rc.arrays import Extent, Floats
from laser_rc.kernels.compiling import kernel
from laser_rc.kernels.feedback import Loop, sample_by_sample
from laser_rc.kernels.lane_loop import LaneLoop, write_drive
from laser_rc.models.drive import modulated, modulation
from laser_rc.models.engines.bandwidth import LowPass
from laser_rc.models.simulated import PIECE_SLOTS, Simulated


class Feed(NamedTuple):
    """An engine takes max(floor, bias + scale × swing) for each of a slot's `bins`."""

    bins: int
    dtype: type
    bias: float = 0.0
    scale: float = 1.0
    floor: float = -np.inf


class Engine(NamedTuple):
    feeds: Sequence[Feed]
    advance: Callable[..., Iterator[None]]
    """Takes each run's pieces, and yields between bounded blocks of work."""
    in_lanes: bool = False
    """Whether `advance` also takes a `LaneLoop`."""


@kernel
def _write_drive(bias: float, floor: float, swings: Any, u: Any, drive: Any) -> None:
    """`swings` is (channel, slot), and `drive` (sample, slot)."""
    sums = np.empty(drive.shape[1])
    for sample in range(len(u)):
        write_drive(bias, floor, swings, u, sample, sums, drive[sample])


class _Run:
    """What lies around an engine: the mask before it, and any filter after it."""

    def __init__(self, laser: Simulated, feed: Feed, swings: Floats) -> None:
        self._laser, self._feed, self._nodes = laser, feed, laser.nodes
        self.swings = (swings * feed.scale).repeat(feed.bins, axis=1)
        self._filter = LowPass(laser, feed.bins) if laser.bandwidth else None

    def pieces(self, u: Floats, response: Floats) -> Iterator[Floats]:
        """Flat arrays of drive, each of which must be light when the next is asked for."""
        feed, (channels, slots) = self._feed, self.swings.shape
        # Compiled code checks no index.
        if (u.shape[1], response.shape) != (channels, (len(u), self._nodes)):
            raise ValueError(f"input {u.shape} and response {response.shape} do not fit the run")
        in_place = response.flags.c_contiguous and response.dtype == feed.dtype
        length = max(1, PIECE_SLOTS // slots)
        scratch: Any = None
        if self._filter or not in_place:
            scratch = np.empty((min(length, len(u)), slots), feed.dtype)
        for first in range(0, len(u), length):
            target = response[first : first + length]
            piece = target if scratch is None else scratch[: len(target)]
            _write_drive(feed.bias, feed.floor, self.swings, u[first : first + length], piece)
            yield piece.reshape(-1)
            self._laser.check_light(piece)
            if scratch is not None:
                target[:] = self._filter(piece) if self._filter else piece


class Batch:
    """Runs that share a kernel, and keep their state between inputs."""

    def __init__(self, lasers: Sequence[Simulated], extents: Sequence[Extent]) -> None:
        self._lasers, self._extents = lasers, extents
        self._runs: list[_Run] = []

    def advance(self, inputs: Sequence[Floats], responses: Sequence[Floats]) -> Iterator[None]:
        if not any(map(len, inputs)):
            return
        lasers, extents = self._lasers, self._extents
        if not self._runs:  # the first slot sets the start
            swings = list(map(modulation, lasers, [extent.channels for extent in extents]))
            firsts = [modulated(s, u[:1]).item(0) for s, u in zip(swings, inputs, strict=True)]
            self._engine = yield from type(lasers[0]).make_engine(lasers, extents, firsts)
            self._runs = list(map(_Run, lasers, self._engine.feeds, swings))
        arrays = zip(self._runs, inputs, responses, strict=True)
        yield from self._engine.advance([run.pieces(u, response) for run, u, response in arrays])

    def close_loop(self, loop: Loop) -> Iterator[None]:
        if self._lasers[0].bandwidth or not self._engine.in_lanes:
            return sample_by_sample(self.advance, loop)
        swings, light = np.zeros_like(loop.weights), np.empty_like(loop.weights[:, 0], np.float32)
        pieces = []
        for number, (run, nodes) in enumerate(zip(self._runs, loop.nodes, strict=True)):
            swings[number, :, :nodes] = run.swings
            pieces.append(run.pieces(loop.inputs[number, :1], light[number, None, :nodes]))
        biases, floors = np.array([(feed.bias, feed.floor) for feed in self._engine.feeds]).T.copy()
        closed = LaneLoop(loop, swings, biases, floors, light, np.zeros_like(loop.nodes))
        return self._engine.advance(pieces, closed)
