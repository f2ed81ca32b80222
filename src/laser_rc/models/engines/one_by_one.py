"""Any model's events, one run at a time and in double precision: the references for the others.

`exact` is Gillespie's method, in which each delayed change comes at its own time. `recurrence`
takes a Poisson count of each event in each short, fixed step.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.digest import digest
from laser_rc.equations.jumps import changes_with_detector, whole
from laser_rc.equations.numbers import maximum, operand
from laser_rc.equations.program import COLLECTED
from laser_rc.equations.system import DRIVE, Equations
from laser_rc.equations.terms import IN_NUMPY, Operand, Pace, Term, as_source, define, evaluator
from laser_rc.kernels.compiling import inlined, kernel
from laser_rc.models.drive import noise_seed
from laser_rc.models.engines.batch import Engine, Feed
from laser_rc.models.simulated import Simulated, Stepping

_EVENTS_PER_CALL, _STEPS_PER_CALL = 5_000_000, 1_000_000
_FEW = 10
_ARGUMENTS = "counts, constants, drive"
_FUNCTIONS = IN_NUMPY | {
    "rounded": inlined(lambda product: product),
    "where": inlined(lambda condition, chosen, other: chosen if condition else other),
}


@inlined
def few_events(mean: float, level: float) -> float:
    """A Poisson count by inversion. NumPy's would take a random number for each event."""
    if level <= 1 - mean:  # which is below the chance of none
        return 0.0
    count, term = 0.0, np.exp(-mean)
    while level > term > 0:
        level, count = level - term, count + 1
        term *= mean / count
    return count


@inlined
def _take_place(times: float, changes: Any, counts: Any, added: Any, size: int) -> float:
    """An event takes at once, as often as the counts allow. What it gives goes to `added`."""
    for count in range(size):
        if counts[count] + times * changes[count] < 0:
            times = counts[count] // -changes[count]
    for count in range(size):
        counts[count] += times * min(changes[count], 0)
        added[count] += times * max(changes[count], 0)
    return times


class _Table:
    """A model's events as arrays and two functions. The last count is the detector's."""

    def __init__(self, system: Equations, detector: str) -> None:
        self._places = {count: i for i, count in enumerate([*system.starts, COLLECTED])}
        self._constants: dict[Operand, int] = {}
        lines, rates = as_source([operand(maximum(e.rate, 0)) for e in system.events], self._spell)
        of_rates = *lines, f"return ({', '.join(rates)},)"
        light = operand(system.photons) if detector == "instant" else COLLECTED
        lines, (reading,) = as_source([light], self._spell)
        self._sources = of_rates, (*lines, f"return {reading}")

        delayed = [(i, later) for i, event in enumerate(system.events) for later in event.delayed]
        self.senders = np.array([event for event, _ in delayed], np.int64)
        changes = [changes_with_detector(event, detector) for event in system.events]
        changes += [dict(later.changes) for _, later in delayed]
        self.changes = np.array(
            [[c.get(count, 0) for count in self._places] for c in changes], float
        )
        """A row for each event, and then one for each delay line."""
        starts = [operand(whole(start)) for start in system.starts.values()]
        delays = [later.delay for _, later in delayed]
        self._evaluators = [evaluator(part) for part in ([*starts, 0.0], self._constants, delays)]

    def _spell(self, term: Term) -> str | None:
        if term.pace == Pace.NEVER:
            return f"constants[{self._constants.setdefault(term, len(self._constants))}]"
        if term in self._places:
            return f"counts[{self._places[term]}]"
        return "drive" if term is DRIVE else None

    def evaluate(self, laser: Simulated, first_drive: float) -> list[Floats]:
        """The first counts, the constants and the delays."""
        values = laser.values(1, first_drive)
        return [evaluate(values).astype(float) for evaluate in self._evaluators]

    def kernel(self, method: str) -> Any:
        return _compile(self._sources, len(self._places), len(self.senders), method)


@cache
def _compile(sources: Any, size: int, lines: int, method: str) -> Any:
    variant = digest(repr((sources, size, lines)))
    rates_of, light_of = (
        inlined(define(f"{name}_{variant}", _ARGUMENTS, body, _FUNCTIONS))
        for name, body in zip(("rates", "light"), sources, strict=True)
    )

    def exact(
        model: Any,
        rng: Any,
        counts: Any,
        rings: Any,
        ends: Any,
        drives: Any,
        first: int,
        place: Any,
    ) -> tuple[int, float]:
        """Go on until the drives end, the call's events are spent or a delay line is full.

        `drives` begin at slot `first`, and `place` is a slot and a time in it. Each ring holds a
        line's times of arrival, from its first end to its second. Times count slots.
        """
        constants, changes, senders, delays, length = model
        slot, time = place
        wrap = rings.shape[1] - 1
        for _ in range(_EVENTS_PER_CALL):
            rates = rates_of(counts, constants, drives[slot - first])
            total = 0.0
            for rate in rates:
                total += rate
            time += rng.standard_exponential() / (total * length)
            due, limit = -1, slot + 1.0
            for line in range(lines):
                if ends[line, 0] < ends[line, 1] and rings[line, ends[line, 0] & wrap] < limit:
                    due, limit = line, rings[line, ends[line, 0] & wrap]
            # Waiting times have no memory, so one that passes a fixed instant is simply dropped.
            if time < limit:
                level, bound, row = rng.random() * total, 0.0, 0
                for rate in rates[:-1]:
                    bound += rate
                    row += level >= bound
            elif due >= 0:
                time, row = limit, len(rates) + due
                ends[due, 0] += 1
            else:
                drives[slot - first] = light_of(counts, constants, drives[slot - first])
                counts[size - 1] = 0
                time, slot = limit, slot + 1
                if slot - first == len(drives):
                    break
                continue
            for count in range(size):
                counts[count] += changes[row, count]
            is_full = False
            for line in range(lines):
                if senders[line] == row:
                    rings[line, ends[line, 1] & wrap] = time + delays[line]
                    ends[line, 1] += 1
                    is_full |= ends[line, 1] - ends[line, 0] > wrap
            if is_full:
                break
        return slot, time

    def recurrence(model: Any, rng: Any, counts: Any, rings: Any, now: int, drives: Any) -> int:
        """What a step adds comes at its end."""
        constants, changes, senders, delays, step, steps = model
        added = np.zeros(size)
        for slot, drive in enumerate(drives):
            for _ in range(steps):
                rates = rates_of(counts, constants, drive)
                events = len(rates)
                for row in range(events + lines):
                    mean = rates[row] * step if row < events else 0.0
                    if row >= events:
                        sent = now - delays[row - events]  # a negative one counts from the end
                        times = rings[row - events, sent]
                    elif mean > _FEW:
                        times = float(rng.poisson(mean))
                    else:
                        times = few_events(mean, rng.random()) if mean else 0.0
                    if times:
                        times = _take_place(times, changes[row], counts, added, size)
                    for line in range(lines):
                        if senders[line] == row:
                            rings[line, now] = times
                for count in range(size):
                    counts[count], added[count] = counts[count] + added[count], 0
                now = now + 1 if now + 1 < rings.shape[1] else 0
            drives[slot], counts[size - 1] = light_of(counts, constants, drive), 0
        return now

    return kernel(exact if method == "exact" else recurrence, f"-{variant}")


class _Exact:
    def __init__(self, table: _Table, laser: Simulated, stepping: Stepping, first_drive: float):
        self._kernel, self._rng = table.kernel("exact"), np.random.default_rng(noise_seed(laser))
        self._counts, constants, delays = table.evaluate(laser, first_drive)
        length = laser.node_spacing / stepping.bins
        self._model = constants, table.changes, table.senders, delays / length, length
        self._rings, self._ends = (
            np.zeros((len(delays), 1024)),
            np.zeros((len(delays), 2), np.int64),
        )
        self._done = 0

    def advance(self, drives: Floats) -> Iterator[None]:
        place = self._done, float(self._done)
        while place[0] < self._done + len(drives):
            state = self._counts, self._rings, self._ends
            place = self._kernel(self._model, self._rng, *state, drives, self._done, place)
            if np.diff(self._ends).max(initial=0) == self._rings.shape[1]:
                # Every entry keeps its place in a ring twice as long.
                self._rings = np.tile(self._rings, 2)
            yield
        self._done += len(drives)


class _Recurrence:
    def __init__(self, table: _Table, laser: Simulated, stepping: Stepping, first_drive: float):
        self._kernel = table.kernel("recurrence")
        self._rng = np.random.default_rng(noise_seed(laser))
        self._counts, constants, delays = table.evaluate(laser, first_drive)
        step, self._steps = laser.node_spacing / stepping.steps, stepping.steps // stepping.bins
        lags = np.maximum(np.rint(delays / step), 1).astype(np.int64)
        self._model = constants, table.changes, table.senders, lags, step, self._steps
        self._rings, self._now = np.zeros((len(lags), lags.max(initial=0) + 1)), 0

    def advance(self, drives: Floats) -> Iterator[None]:
        block = max(1, _STEPS_PER_CALL // self._steps)
        for first in range(0, len(drives), block):
            state = self._counts, self._rings, self._now
            self._now = self._kernel(self._model, self._rng, *state, drives[first : first + block])
            yield


_table_of = cache(_Table)


def scalar_engine(
    lasers: Sequence[Simulated], steppings: Sequence[Stepping], first_drives: Sequence[float]
) -> Engine:
    table = _table_of(lasers[0].system, lasers[0].detector)
    kind = _Exact if lasers[0].method == "exact" else _Recurrence
    runs = [kind(table, *each) for each in zip(lasers, steppings, first_drives, strict=True)]

    def advance(pieces: Sequence[Iterator[Floats]]) -> Iterator[None]:
        for run, own in zip(runs, pieces, strict=True):
            for piece in own:
                yield from run.advance(piece)

    return Engine([Feed(stepping.bins, np.float64) for stepping in steppings], advance)
