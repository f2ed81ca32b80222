"""Gillespie's method on lanes. It is exact within a step; steps serve only the delay lines."""

import itertools
import math
from collections.abc import Mapping, Sequence

from laser_rc.equations.numbers import Real, floor, maximum, operand, where
from laser_rc.equations.program import COLLECTED, STEP, Program
from laser_rc.equations.system import Equations, Event
from laser_rc.equations.terms import Term, leaf

WAIT, CHOICE = leaf("wait"), leaf("choice")
"""Exponential with a mean of 1, and uniform on [0, 1). Each repeat draws them anew."""
_EVENTS_PER_STEP = 60
_TURNOVER_PER_STEP = 0.5


def changes_with_detector(event: Event, detector: str) -> dict[Term, int]:
    """A photodiode misses the photons that will come back."""
    is_seen = event.leaves and detector != "instant"
    is_seen &= not (event.delayed and detector == "photodiode")
    return {**event.changes, **({COLLECTED: 1} if is_seen else {})}


def _by_event(level: Real, bounds: Sequence[Real], amounts: Sequence[int]) -> Real:
    """The amount of the first event whose bound is above `level`."""
    found = Real({}, float(amounts[-1]))
    for number in reversed(range(len(amounts) - 1)):
        if amounts[number] != amounts[number + 1]:
            found = where(bounds[number] > level, amounts[number], found)
    return found


def jumps(system: Equations, detector: str, *, resolves: bool) -> Program:
    """With `resolves`, the pilot asks for steps that follow the counts, even without a delay."""
    program = Program({count: operand(whole(start)) for count, start in system.starts.items()})
    if detector == "instant":
        program.reading = operand(system.photons)
    else:
        program.starts[COLLECTED] = 0.0
    counted = list(program.starts)
    effects = [changes_with_detector(event, detector) for event in system.events]
    early, late = _arrivals(system, program, effects)

    program.goes_on = time_left = program.carry("time left")
    program.first |= {count: operand(Real.of(count) + early[count]) for count in early}
    program.first[time_left] = operand(STEP)
    # Each bound adds to the one before, so that rounding gives no room to an event at rate zero.
    rates = [maximum(event.rate, 0) for event in system.events]
    bounds = list(itertools.accumulate(rates, lambda a, b: Real.of(operand(a + b))))
    level = Real.of(CHOICE) * bounds[-1]
    remaining = Real.of(time_left) - Real.of(WAIT) / bounds[-1]
    program.repeated[time_left] = operand(remaining)
    for count in dict.fromkeys(count for effect in effects for count in effect):
        amount = _by_event(level, bounds, [effect.get(count, 0) for effect in effects])
        program.repeated[count] = operand(Real.of(count) + where(remaining > 0, amount, 0))
    # A step that the bounded loop could not finish must not pass for a result.
    unfinished = where(Real.of(time_left) > 0, math.nan, 0)
    program.last = {c: operand(Real.of(c) + late.get(c, 0) + unfinished) for c in counted}
    _add_probes(program, system, rates, resolves=resolves or bool(program.lines))
    return program


def whole(start: Term | float) -> Real:
    return floor(Real.of(start) + 0.5)


def _arrivals(
    system: Equations, program: Program, effects: list[dict[Term, int]]
) -> tuple[dict[Term, Real], dict[Term, Real]]:
    """Delayed changes come at the step's start or its end, in turn, as whole events."""
    early: dict[Term, Real] = {}
    late: dict[Term, Real] = {}
    for number, event in enumerate(system.events):
        for delay, changes in event.delayed:
            sent = program.carry(("sent", number))
            program.first[sent], effects[number][sent] = 0.0, 1
            owed, odd, held = (
                program.carry((name, len(program.lines)), start)
                for name, start in (("owed", 0.5), ("odd", 0.0), ("held", 0.0))
            )
            due = Real.of(owed) + program.delayed(sent, delay)
            arriving = maximum(floor(due), 0)
            half = (arriving + Real.of(odd)) / 2
            program.first[owed] = operand(due - arriving)
            program.first[odd] = operand(2 * (half - floor(half)))
            program.first[held] = operand(arriving - floor(half))
            for count, amount in changes.items():
                early[count] = early.get(count, 0) + amount * floor(half)
                late[count] = late.get(count, 0) + amount * Real.of(held)
    return early, late


def _add_probes(program: Program, system: Equations, rates: list[Real], *, resolves: bool) -> None:
    """Delay lines and filters need steps in which only a part of each count is replaced."""
    program.probes["events"] = operand(STEP * sum(rates))
    for number, event in enumerate(system.events):
        program.probes["negative", number] = operand(event.rate < 0)
    resolved = list(system.starts) if resolves else []
    for count in system.starts:
        program.probes["below zero", count.name] = operand(Real.of(count) < 0)
    for count in resolved:
        sizes = [abs(event.changes.get(count, 0)) for event in system.events]
        turnover = sum(size * rate for size, rate in zip(sizes, rates, strict=True))
        program.probes["turnover", count] = operand(STEP * turnover)
        program.probes["size", count] = operand(Real.of(count) + 1)

    def refinement(means: Mapping[object, float]) -> float:
        shares = [means["turnover", count] / means["size", count] for count in resolved]
        return max(means["events"] / _EVENTS_PER_STEP, max(shares, default=0) / _TURNOVER_PER_STEP)

    program.refinement = refinement
