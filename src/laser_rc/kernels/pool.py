"""Runs take turns in the lanes: when one ends, the next takes its place."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from laser_rc.kernels.lane_loop import LaneLoop, by_address, go_round
from laser_rc.kernels.streams import GENERATOR_ROWS
from laser_rc.kernels.tables import lane_table

Floats = NDArray[np.floating]
_STEPS_PER_CALL = 200_000
_TILE_STEPS = 384


class LaneRun(NamedTuple):
    """A run's settings and state while it is not in a lane."""

    column: Floats
    """Of the kernel's table."""
    words: NDArray[np.unsignedinteger]
    steps_per_slot: int
    in_flight: Sequence[Floats]
    """For each delay line, what it will give in each of the coming steps; none if it is unused."""


class Pool:
    """`kernel` must have `width` lanes. `idle` is the column of a lane without a run."""

    def __init__(self, runs: Sequence[LaneRun], kernel: Any, width: int, idle: Floats) -> None:
        self._runs, self._kernel, self._width, self._idle = runs, kernel, width, idle
        lines = len(runs[0].in_flight)
        longest = max([1, *(len(values) for run in runs for values in run.in_flight)])
        self._table, self._words, self._ring, self._tile = (
            lane_table([np.zeros(rows, dtype)], self._width, dtype)
            for rows, dtype in [
                (len(idle), np.float32),
                (GENERATOR_ROWS + lines, np.uint32),
                (longest * max(1, lines), np.float32),
                (_TILE_STEPS, np.float32),
            ]
        )
        self._by_line = self._ring.reshape(longest, -1, self._width)
        self._slots = np.zeros((self._width, 3), np.int64)
        self._delays = np.zeros((lines, self._width), np.int64)
        self._ends, self._numbers = np.zeros((2, self._width), np.int64)
        self._newest = 0
        self._table[:] = idle[:, None]

    def advance(
        self, pieces: Sequence[Iterator[Floats]], closed: LaneLoop | None = None
    ) -> Iterator[None]:
        """Turn each run's pieces from drive into light, yielding after each block of work.

        In a `closed` loop, a run has one piece of one sample, which goes round until the loop ends.
        """
        waiting = deque(enumerate(zip(self._runs, pieces, strict=True)))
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
                    self._numbers[lane], (run, own) = waiting.popleft()
                    if (piece := next(own, None)) is not None:
                        self._put_in(lane, run)
                        busy[lane] = run, own, self._hand_in(lane, run, piece)
            if not busy:
                return
            due = self._run_until_a_piece_ends(np.array(list(busy)), closed)
            yield

    def _run_until_a_piece_ends(
        self, lanes: NDArray[np.int64], closed: LaneLoop | None
    ) -> list[int]:
        length, lines, width = self._by_line.shape
        delays = self._delays.max(axis=1, initial=1)
        for line, own in enumerate(self._delays):
            if ((own > 0) & (own < delays[line])).any():
                rows = (self._newest - own) % length * lines + line
                self._words[GENERATOR_ROWS + line] = rows * width + np.arange(width)
                delays[line] = 0
        tables = self._table, self._words, self._ring, self._tile, self._slots
        if closed:
            around = by_address(self._kernel), tables, self._newest, delays, lines, _STEPS_PER_CALL
            sums = np.empty(closed.pieces.shape[1])
            steps = go_round(*around, lanes, self._numbers, self._ends, closed, sums)
        else:
            steps = min(int((self._ends - self._slots[:, 2])[lanes].min()), _STEPS_PER_CALL)
            self._kernel(*tables, self._newest * lines, delays, steps)
            self._slots[:, 2] += steps
        self._newest = (self._newest + steps) % length
        return lanes[(self._ends == self._slots[:, 2])[lanes]].tolist()

    def _hand_in(self, lane: int, run: LaneRun, piece: Floats) -> Floats:
        assert piece.dtype == np.float32 and piece.flags.c_contiguous  # noqa: PT018
        self._slots[lane] = piece.ctypes.data, run.steps_per_slot, 0
        self._ends[lane] = piece.size * run.steps_per_slot
        return piece

    def _last_steps(self, count: int) -> slice | NDArray[np.int64]:
        first = self._newest - count
        if first >= 0 or not self._newest:  # no wrap around the ring, and a slice is quicker
            return slice(first, self._newest or None)
        return np.arange(first, self._newest)

    def _put_in(self, lane: int, run: LaneRun) -> None:
        self._table[:, lane], self._words[:GENERATOR_ROWS, lane] = run.column, run.words
        for line, values in enumerate(run.in_flight):
            self._delays[line, lane] = len(values)
            if len(values):
                self._by_line[self._last_steps(len(values)), line, lane] = values
            else:
                self._by_line[:, line, lane] = 0

    def _take_out(self, lane: int, run: LaneRun) -> None:
        run.column[:], run.words[:] = self._table[:, lane], self._words[:GENERATOR_ROWS, lane]
        for line, values in enumerate(run.in_flight):
            if len(values):
                values[:] = self._by_line[self._last_steps(len(values)), line, lane]
        self._empty(lane)

    def _empty(self, lane: int) -> None:
        self._table[:, lane] = self._idle
        self._slots[lane] = self._delays[:, lane] = 0
