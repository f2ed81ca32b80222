"""Heun's method, with Itô noise or without. Events become their drift and their shot noise."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping

from laser_rc.equations.numbers import Number, Real, floor, maximum, operand, sqrt
from laser_rc.equations.program import COLLECTED, STEP, Program
from laser_rc.equations.system import Change, Equations, parameter
from laser_rc.equations.terms import (
    Operand,
    Pace,
    Term,
    apply,
    in_order,
    leaf,
    leaves,
    pace_of,
    substituted,
)

RADIANS_PER_STEP = 0.15
"""Of the quickest state, as a root mean square. `make soak` checks what it gives."""
_FAINTEST = 1e-18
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


def _carried_roots(
    system: Equations, program: Program, changes: Iterable[Change]
) -> dict[Term, Term]:
    """A root is slow. One in a noise's size is taken from the last step's guess, ahead of time."""
    terms = in_order([operand(c.noise) for c in changes], lambda term: term.operation == "sqrt")
    roots = [term for term in terms if term.operation == "sqrt" and term.pace == Pace.EACH_STEP]
    return {
        root: program.carry(root, substituted(root, system.starts))
        for root in roots
        if all(term in system.starts or term.pace == Pace.NEVER for term in leaves(root))
    }


def _carried_pasts(
    system: Equations, program: Program, slopes: Iterable[Real], later: Mapping[Term, Operand]
) -> dict[Term, Term]:
    """What follows from the past alone is the same at a step's end and at the next one's start."""

    def is_of_the_past(term: Term) -> bool:
        varying = [each for each in leaves(term) if each.pace != Pace.NEVER]
        return bool(term.operands and varying) and all(each in system.pasts for each in varying)

    terms = filter(is_of_the_past, in_order(map(operand, slopes), is_of_the_past))
    known = {term: program.carry(term, substituted(term, program.starts)) for term in terms}
    program.first |= {carried: substituted(term, later) for term, carried in known.items()}
    return known


def heun(
    system: Equations, detector: str, *, noisy: bool, whole: bool, compensated: bool
) -> Program:
    """`whole` rounds the reading to a count. `compensated` keeps what rounding drops of a state."""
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

    roots = _carried_roots(system, program, changes.values()) if noisy else {}

    def kick(change: Change) -> Real:
        """Its size is that at the step's start, as Itô's sense wants."""
        parts = {substituted(term, roots): weight for term, weight in change.noise.parts.items()}
        return Real(parts) * sqrt(STEP) * noisy  # type: ignore[arg-type]

    slopes = {state: _settled(change.rate) for state, change in changes.items()}
    known = _carried_pasts(system, program, slopes.values(), later_past)
    now = {state: _at(slope, known) for state, slope in slopes.items()}
    guess = {
        state: operand(_settled(Real.of(state) + kick(changes[state])) + STEP * slope)
        for state, slope in now.items()
    }
    program.first |= {carried: substituted(root, guess) for root, carried in roots.items()}
    for state, slope in now.items():
        later, own_kick = _at(slopes[state], guess | later_past), kick(changes[state])
        # A state that single precision had rounded to 0 might never grow again.
        start = system.starts[state]
        is_kept_alive = not own_kick.parts and pace_of(start) == Pace.NEVER
        faint = _FAINTEST * Real.of(start) * is_kept_alive
        if compensated:
            dropped = program.carry(("dropped", state))
            rise = operand(Real.of(dropped) + own_kick + faint + STEP / 2 * (slope + later))
            after = Real.of(total := apply("add", state, rise))
            program.first[dropped] = apply("subtract", rise, apply("subtract", total, state))
        else:
            halfway = _settled(Real.of(guess[state]) - STEP / 2 * slope)
            after = _settled(halfway + STEP / 2 * later) + faint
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
    probes: dict[tuple[str, str], Number] = defaultdict(float)
    for state, slope in slopes.items():
        name = f"laser.scale of {state.name if state.operation == 'count' else state.name[0]}"
        # Squares have half the range of single precision, so the pilot brings these near 1.
        program.scales[name], scale = 1.0, parameter(name)
        moves = [_settled(STEP * (_at(slope, place) - slope)) for place in (moved, moved_past)]
        probes["turn", name] += sum(_settled(scale * move) ** 2 for move in moves)
        probes["size", name] += _settled(scale * _settled(STEP * slope)) ** 2
        probes["reach", name] += abs(STEP * slope)
    program.probes = {key: operand(probe) for key, probe in probes.items()}

    def refinement(means: Mapping[object, float]) -> float:
        shares = [means["turn", n] / means["size", n] for n in program.scales if means["size", n]]
        return math.sqrt(max(shares, default=0)) / RADIANS_PER_STEP

    program.refinement = refinement
