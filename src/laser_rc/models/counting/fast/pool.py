"""Runs take turns in the lanes: when one ends, the next takes its place."""

from collections import deque
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from laser_rc.arrays import Floats
from laser_rc.kernels.lanes import PART
from laser_rc.kernels.tables import lane_table
from laser_rc.models.counting.fast.kernel import Row, compile_kernel
from laser_rc.models.counting.laser import Laser
from laser_rc.models.counting.stepping import LANES, Shape, delay_in_steps, dim_below
from laser_rc.models.drive import noise_seed

_STEPS_PER_CALL = 200_000
_TILE_STEPS = 384


class LaneRun:
    """A run's settings and state while it is not in a lane."""

    dtype = np.float32

    def __init__(self, laser: Laser, shape: Shape, carriers: float) -> None:
        step = laser.node_spacing / shape.steps
        self.threshold = laser.threshold_pump * step
        self.steps_per_slot = shape.steps // shape.bins
        values = {
            Row.DECAY: laser.carrier_decay * step,
            Row.COUPLING: laser.beta * laser.carrier_decay * step,
            Row.LOSS: laser.cavity_decay * step,
            Row.ETA: laser.eta,
            Row.FIRST_PHOTON: not laser.every_photon,
            Row.DIM_BELOW: dim_below(laser, shape.steps),
            Row.LATE_SHARE: delay_in_steps(laser, shape.steps) - shape.delay_steps,
            Row.STEPS_PER_SLOT: self.steps_per_slot,
            Row.CARRIERS: round(carriers) if shape.method == "events" else carriers,
            Row.IN_TRANSIT: 0.5,
            Row.GAIN: laser.beta * laser.carrier_decay * step * carriers,
        }
        self.column = np.array([values.get(row, 0.0) for row in Row], np.float32)
        self.words = noise_seed(laser).generate_state(4)
        self.in_flight = np.zeros(shape.delay_steps if laser.eta else 0, np.float32)
        """The photons that will return in each of the coming steps."""


class Pool:
    def __init__(self, runs: Sequence[LaneRun], shape: Shape) -> None:
        self._runs, self._width = runs, PART if len(runs) <= PART else LANES
        whole = shape.method == "fast" and shape.detector != "instant" and not shape.filtered
        self._kernel = compile_kernel(self._width, shape.method, shape.detector, whole)
        longest = max(1, *(len(run.in_flight) for run in runs))
        self._table, self._words, self._line, self._tile = (
            lane_table([np.zeros(rows, dtype)], self._width, dtype)
            for rows, dtype in [
                (len(Row), np.float32),
                (5, np.uint32),
                (longest, np.float32),
                (_TILE_STEPS, np.float32),
            ]
        )
        self._slots = np.zeros((self._width, 3), np.int64)
        self._delays, self._ends = np.zeros((2, self._width), np.int64)
        self._newest = 0
        for lane in range(self._width):
            self._empty(lane)

    def advance(self, pieces: Sequence[Iterator[Floats]]) -> Iterator[None]:
        """Turn each run's pieces from pump into light, yielding after each block of work."""
        waiting = deque(zip(self._runs, pieces, strict=True))
        # A piece is held here for as long as the kernel has its address.
        busy: dict[int, tuple[LaneRun, Iterator[Floats], Floats]] = {}
        due = list(range(self._width))
        while True:
            for lane in due:
                if lane in busy:
                    run, own, _ = busy.pop(lane)
                    if (piece := next(own, None)) is None:
                        self._take_out(lane, run)
                    else:
                        busy[lane] = run, own, self._hand_in(lane, run, piece)
                while lane not in busy and waiting:
                    run, own = waiting.popleft()
                    if (piece := next(own, None)) is not None:
                        self._put_in(lane, run)
                        busy[lane] = run, own, self._hand_in(lane, run, piece)
            if not busy:
                return
            due = self._run_until_a_piece_ends(np.array(list(busy)))
            yield

    def _run_until_a_piece_ends(self, lanes: NDArray[np.int64]) -> list[int]:
        left = self._ends[lanes] - self._slots[lanes, 2]
        steps = min(int(left.min()), _STEPS_PER_CALL)
        delay = int(self._delays.max(initial=1))
        if ((self._delays > 0) & (self._delays < delay)).any():
            rows = (self._newest - self._delays) % len(self._line)
            self._words[4], delay = rows * self._width + np.arange(self._width), 0
        tables = self._table, self._words, self._line, self._tile, self._slots
        self._kernel(*tables, self._newest, delay, steps)
        self._newest = (self._newest + steps) % len(self._line)
        self._slots[:, 2] += steps
        return lanes[left == steps].tolist()

    def _hand_in(self, lane: int, run: LaneRun, piece: Floats) -> Floats:
        assert piece.dtype == np.float32 and piece.flags.c_contiguous  # noqa: PT018
        self._slots[lane] = piece.ctypes.data, run.steps_per_slot, 0
        self._ends[lane] = piece.size * run.steps_per_slot
        return piece

    def _rows_in_flight(self, run: LaneRun) -> NDArray[np.int64]:
        return np.arange(self._newest - len(run.in_flight), self._newest)

    def _put_in(self, lane: int, run: LaneRun) -> None:
        self._table[:, lane], self._words[:4, lane] = run.column, run.words
        self._delays[lane], self._line[:, lane] = len(run.in_flight), 0
        self._line[self._rows_in_flight(run), lane] = run.in_flight

    def _take_out(self, lane: int, run: LaneRun) -> None:
        run.column[:], run.words[:] = self._table[:, lane], self._words[:4, lane]
        run.in_flight[:] = self._line[self._rows_in_flight(run), lane]
        self._empty(lane)

    def _empty(self, lane: int) -> None:
        """A dark laser whose slot never ends."""
        self._table[:, lane] = self._slots[lane] = self._delays[lane] = 0
        self._table[[Row.DECAY, Row.COUPLING, Row.LOSS], lane] = 0.1
        self._table[Row.STEPS_LEFT, lane] = np.inf
