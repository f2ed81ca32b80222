"""What a model's function gets as its first argument, and what it leaves there."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from laser_rc.equations.numbers import Complex, Number, Real, components, number, operand
from laser_rc.equations.terms import Operand, Pace, Term, leaf, leaves, pace_of
from laser_rc.validation import InputError, named

DRIVE = leaf("drive", "laser.drive", Pace.EACH_SLOT)


def parameter(name: str) -> Real:
    return Real.of(leaf("parameter", name, Pace.NEVER))


class Change(NamedTuple):
    rate: Real
    noise: Real


class Past(NamedTuple):
    value: Operand
    delay: Operand


class Later(NamedTuple):
    delay: Operand
    changes: Mapping[Term, int]


@dataclass
class Event:
    rate: Real
    changes: Mapping[Term, int]
    leaves: bool
    line: int
    _counts: Mapping[str, Term]
    delayed: list[Later] = field(default_factory=list)

    def later(self, delay: Number, /, **changes: int) -> "Event":
        """Each time that the event happens, these counts change `delay` seconds afterwards."""
        self.delayed.append(Later(_delay(delay), _changes(changes, self._counts)))
        return self

    def lowers(self, count: Term) -> bool:
        parts = self.changes, *(later.changes for later in self.delayed)
        return any(changes.get(count, 0) < 0 for changes in parts)


def _delay(given: Number) -> Operand:
    delay = operand(given)
    if pace_of(delay) != Pace.NEVER:
        raise InputError("a delay can depend on parameters, but not on a state or the drive")
    return delay


def _changes(given: Mapping[str, Any], counts: Mapping[str, Term]) -> dict[Term, int]:
    for name, amount in given.items():
        if not isinstance(amount, int) or abs(amount) > 1000:
            raise InputError(f"{name}: give a whole number up to 1,000, such as +1 or -1")
    return {named("count", name, counts): amount for name, amount in given.items() if amount}


def _without(kind: str, value: Number, message: str) -> Any:
    if any(term.operation == kind for term in leaves(*map(operand, components(value)))):
        raise InputError(message)
    return number(value)


def _noiseless(value: Number) -> Any:
    return _without("noise", value, "give terms with noise only to `change(..., noise=...)`")


class Equations:
    """A model either has counts and events, or states and their changes. Times are in seconds."""

    def __init__(self) -> None:
        self.drive = Real.of(DRIVE)
        """amplitude · gamma · mask[j] · u[i], in the present slot."""
        self.delay, self.node_spacing = parameter("delay"), parameter("node_spacing")
        self.starts: dict[Term, Operand] = {}
        self.changes: dict[Term, Change] = {}
        self.pasts: dict[Term, Past] = {}
        self.noises: list[Term] = []
        self.events: list[Event] = []
        self.flux: Real | None = None
        self.light: Any = None
        self._counts: dict[str, Term] = {}
        self._states: dict[str, Any] = {}

    def count(self, name: str, start: Number = 0) -> Number:
        """A whole number that events change, and that is never negative."""
        self._counts[name] = term = leaf("count", name)
        self._declare(name, [term], start)
        return Real.of(term)

    def state(self, name: str, start: Number = 0) -> Number:
        """A real number, or a complex one if `start` is complex."""
        terms = [leaf("state", (name, part)) for part in range(len(components(start)))]
        self._declare(name, terms, start)
        return self._states[name]

    def _declare(self, name: str, terms: list[Term], start: Number) -> None:
        if not isinstance(name, str) or name in self._states:
            raise InputError(f"give each state a name of its own, not {name!r:.40}")
        if any(term.operation != terms[0].operation for term in self.starts):
            raise InputError("a model has either counts or states; make them all of one kind")
        starts = [operand(part) for part in components(start)]
        if len(starts) > len(terms) or Pace.EACH_STEP in map(pace_of, starts):
            raise InputError(
                "a start can depend on parameters and the drive, and a count's is real"
            )
        self.starts.update(zip(terms, starts, strict=True))
        self._states[name] = _joined(terms)

    def past(self, value: Number, delay: Number = None) -> Number:
        """`value` as it was `delay` ago, by default `laser.delay`. Before the start, its first."""
        hint = "a count has no past; use `event(...).later(delay, ...)`"
        value = _without("count", _noiseless(value), hint)
        _without("past", value, "a past has no past; give the state and the whole delay")
        time = _delay(self.delay if delay is None else delay)
        pasts = [Past(operand(part), time) for part in components(value)]
        terms = [leaf("past", past) for past in pasts]
        self.pasts.update(zip(terms, pasts, strict=True))
        return _joined(terms)

    def noise(self) -> Number:
        """New white noise ξ, with ⟨ξ(t) ξ(s)⟩ = δ(t − s), read in Itô's sense."""
        self.noises.append(leaf("noise", len(self.noises)))
        return Real.of(self.noises[-1])

    def complex_noise(self) -> Number:
        """New white noise ξ, with ⟨ξ(t) ξ*(s)⟩ = δ(t − s)."""
        return Complex(self.noise(), self.noise()) * 0.5**0.5

    def change(self, state: Number, rate: Number, noise: Number = 0) -> None:
        """d(state)/dt = rate + noise. Several calls for one state add up."""
        if self._counts or not any(state is known for known in self._states.values()):
            raise InputError("`change` takes what `laser.state` gave, and then its rate")
        rate, noise = _noiseless(rate), number(noise)
        if isinstance(state, Real) and Complex in (type(rate), type(noise)):
            raise InputError("a real state cannot take a complex rate; give it a start such as 0j")
        for own, side in zip(components(state), ("real", "imag"), strict=False):
            new = Change(getattr(rate, side), _linear_in_noise(getattr(noise, side)))
            old = self.changes.get(term := next(iter(own.parts)), Change(Real({}), Real({})))
            self.changes[term] = Change(old.rate + new.rate, old.noise + new.noise)

    def event(self, rate: Number, /, *, leaves: bool = False, **changes: int) -> Event:
        """Something that happens `rate` times a second and changes counts, given by name.

        `leaves` says that a photon leaves the laser, for the detector to count.
        """
        if not self._counts:
            raise InputError("events change counts; make those first, with `laser.count`")
        operand(_noiseless(rate))
        line = inspect.currentframe().f_back.f_lineno  # type: ignore[union-attr]
        made = Event(number(rate), _changes(changes, self._counts), leaves, line, self._counts)
        self.events.append(made)
        return made

    def output(self, rate: Number) -> None:
        """The photons that leave per second, for the detector to collect."""
        if self._counts:
            raise InputError("with counts, mark the events of the output with `leaves=True`")
        self.flux = Real.of(operand(_noiseless(rate)))

    @property
    def photons(self) -> Real:
        return abs(self.light) ** 2 if isinstance(self.light, Complex) else self.light

    @property
    def has_output(self) -> bool:
        return self.flux is not None or any(event.leaves for event in self.events)

    def operands(self) -> list[Operand]:
        """All that the equations compute."""
        values = [part for change in self.changes.values() for part in change]
        values += [event.rate for event in self.events] + components(self.light)
        values += [] if self.flux is None else [self.flux]
        pasts = [past.value for past in self.pasts.values()]
        return [*map(operand, values), *self.starts.values(), *pasts, *self.delays]

    @property
    def delays(self) -> list[Operand]:
        of_events = [later.delay for event in self.events for later in event.delayed]
        return [past.delay for past in self.pasts.values()] + of_events


def _joined(terms: list[Term]) -> Number:
    return Complex(*map(Real.of, terms)) if terms[1:] else Real.of(terms[0])


def _noise_degree(value: Operand) -> float | None:
    """The power of noise in a term: None for a plain 0, and NaN if it has no one power."""
    if not isinstance(value, Term):
        return 0 if value else None
    if not any(term.operation == "noise" for term in leaves(value)):
        return 0
    if not value.operands:
        return 1
    first, *rest = map(_noise_degree, value.operands)
    if value.operation == "if_above" and not (first or rest[0]):
        summands = rest[1:]
    elif value.operation == "divide" and not rest[0]:
        summands = [first]
    elif value.operation.endswith("_product"):
        summands = [first, (rest[0] or 0) + (rest[1] or 0)]
    elif value.operation == "multiply":
        summands = [(first or 0) + (rest[0] or 0)]
    else:
        summands = [first, *rest] if value.operation in ("add", "subtract") else []
    return 1 if set(summands) - {None} == {1} else float("nan")


def _linear_in_noise(value: Real) -> Real:
    if _noise_degree(value.operand()) not in (1, None):
        raise InputError("each term of `noise=` must be something times one `laser.noise()`")
    return value


def trace(function: Callable[..., Any], arguments: Mapping[str, Any]) -> Equations:
    """Call a model's function. Arguments that are None get stand-ins, and others stay as given."""
    system = Equations()
    given = {name: parameter(name) if v is None else v for name, v in arguments.items()}
    light = function(system, **given)
    if not (system.changes or system.events):
        raise InputError("nothing changes; call `laser.event` or `laser.change`")
    if light is None or isinstance(light, tuple | list):
        raise InputError("return one thing: the number of photons, or the complex field")
    system.light = _noiseless(light)
    return system
