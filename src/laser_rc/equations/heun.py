"""Heun's method, with Itô noise or without. Events become their drift and their shot noise."""

import math
from collections.abc import Mapping

from laser_rc.equations.numbers import Number, Real, floor, maximum, operand, sqrt
from laser_rc.equations.program import COLLECTED, STEP, Program
from laser_rc.equations.system import Change, Equations
from laser_rc.equations.terms import Operand, Term, leaf, substituted

_RADIANS_PER_STEP = 0.125
"""Of the quickest state, as a root mean square. `make soak` checks what it gives."""
_NONE = Change(Real({}), Real({}))


def _at(value: Real, places: Mapping[Term, Operand]) -> Real:
    return Real.of(substituted(operand(value), places))


def _settled(value: Real) -> Real:
    """As one term, which later sums do not take apart."""
    return Real.of(operand(value))


def _summed(a: Change, b: Change, times: int = 1) -> Change:
    return Change(a.rate + times * b.rate, a.noise + times * b.noise)


def _from_events(
    system: Equations, program: Program, detector: str
) -> tuple[dict[Term, Change], dict[Term, Change], Change]:
    """The counts' changes, the flows into delay lines, and the flow into the detector."""
    changes, sent, output = dict.fromkeys(system.starts, _NONE), {}, _NONE
    for number, event in enumerate(system.events):
        shot_noise = sqrt(maximum(event.rate, 0)) * Real.of(leaf("noise", number))
        flow = Change(event.rate, shot_noise)
        for count, amount in event.changes.items():
            changes[count] = _summed(changes[count], flow, amount)
        for delay, later in event.delayed:
            sent[departures := program.carry(("sent", number))] = flow
            arriving = Change(program.delayed(departures, delay) / STEP, Real({}))
            for count, amount in later.items():
                changes[count] = _summed(changes[count], arriving, amount)
        if event.leaves and not (event.delayed and detector == "photodiode"):
            output = _summed(output, flow)
    return changes, sent, output


def heun(system: Equations, detector: str, *, noisy: bool, whole: bool) -> Program:
    """`whole` rounds the reading to a count."""
    program = Program(dict(system.starts))
    if system.events:
        changes, sent, output = _from_events(system, program, detector)
    else:
        changes, sent, output = system.changes, {}, _NONE
    if system.flux is not None:
        output = Change(system.flux, Real({}))

    later_past: dict[Term, Operand] = {}
    for term, (value, delay) in system.pasts.items():
        program.starts[term] = history = substituted(value, system.starts)
        program.first[term] = later_past[term] = operand(program.delayed(value, delay, history))

    def kick(change: Change) -> Real:
        """Its size is that at the step's start, as Itô's sense wants."""
        return change.noise * sqrt(STEP) * noisy

    slopes = {state: _settled(change.rate) for state, change in changes.items()}
    guess = {
        state: operand(_settled(Real.of(state) + kick(changes[state])) + STEP * slope)
        for state, slope in slopes.items()
    }
    for state, slope in slopes.items():
        halfway = _settled(Real.of(guess[state]) - STEP / 2 * slope)
        after = halfway + STEP / 2 * _at(slope, guess | later_past)
        program.first[state] = operand(maximum(after, 0) if system.events and noisy else after)

    def over_step(flow: Change) -> Real:
        return STEP / 2 * (_settled(flow.rate) + _at(flow.rate, program.first)) + kick(flow)

    program.first |= {term: operand(over_step(flow)) for term, flow in sent.items()}
    if detector == "instant":
        program.reading = operand(system.photons)
    else:
        program.starts[COLLECTED] = 0.0
        program.first[COLLECTED] = operand(Real.of(COLLECTED) + over_step(output))
    if whole:
        program.reading = operand(floor(maximum(Real.of(program.reading), 0) + 0.5))
    _add_probes(program, system, slopes)
    return program


def _add_probes(program: Program, system: Equations, slopes: Mapping[Term, Real]) -> None:
    """How much each slope turns in a step, against how large it is. That needs no units."""
    moved = {state: operand(Real.of(state) + STEP * slope) for state, slope in slopes.items()}
    # The past is taken to move as the present does.
    moved_past = {
        term: operand(Real.of(term) + _at(Real.of(value), moved) - Real.of(value))
        for term, (value, _) in system.pasts.items()
    }
    sizes: dict[str, Number] = {}
    turns: dict[str, Number] = {}
    for state, slope in slopes.items():
        name = state.name if state.operation == "count" else state.name[0]
        own = [_settled(STEP * (_at(slope, place) - slope)) for place in (moved, moved_past)]
        turns[name] = turns.get(name, 0) + sum(turn * turn for turn in own)
        sizes[name] = sizes.get(name, 0) + _settled(STEP * slope) ** 2
    program.probes = {("size", name): operand(size) for name, size in sizes.items()}
    program.probes |= {("turn", name): operand(turn) for name, turn in turns.items()}

    def refinement(means: Mapping[object, float]) -> float:
        shares = [means["turn", n] / means["size", n] for n in sizes if means["size", n]]
        return math.sqrt(max(shares, default=0)) / _RADIANS_PER_STEP

    program.refinement = refinement
