"""From the optimiser's points, which are unbounded, to the values of parameters.

Values are rounded to a few digits. They are then fit to type, and the same on every processor.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from laser_rc.arrays import Floats
from laser_rc.study.axes import axis_labels
from laser_rc.study.parameters import Parameters
from laser_rc.study.search.bounds import Bounds, Choices
from laser_rc.units import Current
from laser_rc.validation import InputError, annotations, located, named, validated

MAX_NUMBERS = 2048
_DIGITS = 3
_MARGIN = 0.05
"""A stretch beyond each bound that gives the bound itself, since the best often lies there."""


def _folded(points: Floats) -> Floats:
    """Mirrored into 0 to 1, so that no point is out of bounds and none needs a penalty."""
    span = 1 + 2 * _MARGIN
    return np.clip(np.abs((points + _MARGIN + span) % (2 * span) - span) - _MARGIN, 0, 1)


@dataclass(frozen=True)
class Interval:
    low: float
    high: float
    step: float | None
    is_log: bool
    is_whole: bool
    shape: tuple[int, ...] = ()
    """Of a mask, which has a value for each channel and node."""

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def grain(self) -> float:
        if not self.step:
            return 10.0**-_DIGITS
        if self.is_log:
            return math.log(self.high / max(self.high - self.step, self.low)) / math.log(
                self.high / self.low
            )
        return self.step / (self.high - self.low + self.step)

    def values(self, shares: Floats) -> NDArray[Any]:
        """Shares (point, size) of the way from low to high give (point, *shape)."""
        low, high, step = self.low, self.high, self.step
        if self.is_log:
            found = low * (high / low) ** shares
        else:  # half a step further, so that the ends are as likely as any other step
            found = low + (high - low + (step or 0)) * shares - (step or 0) / 2
        if step:
            last = math.floor((high - low) / step + 1e-9)
            found = low + step * np.clip(np.rint((found - low) / step), 0, last)
            sizes = np.full(found.shape, step * 1e-6)
        else:
            sizes = np.minimum(found, high - low) if self.is_log else found * 0 + (high - low)
        # Python rounds in decimal, so that 0.41 is the 0.41 that one would type.
        places = _DIGITS - np.floor(np.log10(sizes) + 1e-9).astype(int)
        rounded = np.reshape(
            list(map(round, found.ravel().tolist(), places.ravel().tolist())), found.shape
        )
        if not step:
            rounded = np.select([shares == 0, shares == 1], [low, high], rounded)
        rounded = np.clip(rounded, low, high).reshape(len(shares), *self.shape) + 0.0
        return rounded.astype(int) if self.is_whole else rounded

    def sides_touched(self, values: Any) -> dict[str, int]:
        """How many of `values` lie at each bound, or within 2% of the way from it."""
        ends = self.values(np.repeat([[0.0], [1.0]], self.size, axis=1)).ravel()[[0, -1]]
        scaled = np.log if self.is_log else np.asarray
        (low, high), found = scaled(ends), scaled(values)
        near = 0.02 * (high - low)
        counts = {"low": np.sum(found <= low + near), "high": np.sum(found >= high - near)}
        return {side: int(count) for side, count in counts.items() if count}


@dataclass(frozen=True)
class Listed:
    choices: tuple[Any, ...]

    @property
    def is_ordered(self) -> bool:
        return all(isinstance(choice, int | float) for choice in self.choices)

    @property
    def size(self) -> int:
        """Names have no neighbours, so each gets a number of its own, and the highest wins."""
        return 1 if self.is_ordered else len(self.choices)

    @property
    def grain(self) -> float:
        return 1 / len(self.choices)

    def positions(self, shares: Floats) -> NDArray[np.intp]:
        if not self.is_ordered:
            return shares.argmax(axis=1)
        return np.minimum(shares[:, 0] * len(self.choices), len(self.choices) - 1).astype(int)

    def sides_touched(self, value: Any) -> dict[str, int]:
        if not self.is_ordered or len(self.choices) < 3:
            return {}
        ends = {"low": self.choices[0], "high": self.choices[-1]}
        return {side: 1 for side, end in ends.items() if value == end}


def _checked(owner: type[Parameters], name: str, value: Any) -> Any:
    try:
        return getattr(validated(owner, {name: value}), name)
    except InputError as error:
        raise InputError(str(error).removeprefix(f"{name}: ")) from None


def _interval(
    owner: type[Parameters], name: str, bounds: Bounds, shape: tuple[int, ...]
) -> Interval:
    def number(key: str) -> Any:
        given = getattr(bounds, key)
        with located(key):
            found = _checked(owner, name, [given])[0] if shape else _checked(owner, name, given)
            if isinstance(found, bool) or not isinstance(found, int | float):
                raise InputError(f"{name} is not a number; list its values, as in [a, b]")
        return found

    low, high, is_log = number("low"), number("high"), bounds.scale == "log"
    is_whole = isinstance(low, int) and not shape
    step = (1 if is_whole else None) if bounds.step is None else number("step")
    if len({isinstance(amount, Current) for amount in (low, high, step) if amount}) > 1:
        raise InputError("give low, high and step all as currents, or none of them")
    if not (low < high and math.isfinite(high - low)):
        raise InputError("low must be below high; a fixed value goes under `parameters:`")
    if is_log and low <= 0:
        raise InputError("a log scale needs a low above 0")
    if bounds.step is None and is_whole and high - low > 1e9:
        raise InputError("low and high are more than a billion whole numbers apart; narrow them")
    if step is not None and not 1e-9 * (high - low) <= step <= (high - low) * (1 + 1e-9):
        raise InputError("step must be no more than high − low, and at least a billionth of that")
    return Interval(low, high, step, is_log, is_whole, shape)


def _listed(owner: type[Parameters], name: str, given: Choices) -> Listed:
    choices = [_checked(owner, name, choice) for choice in given]
    if len(set(choices)) < len(choices):
        raise InputError("a value is given twice; keep one")
    if len(set(map(type, axis_labels(name, choices)))) > 1:
        raise InputError("give all names or all numbers")
    listed = Listed(tuple(choices))
    return Listed(tuple(sorted(choices))) if listed.is_ordered else listed


class Space:
    """The parameters of a search. The order in which a study names them does not matter."""

    def __init__(
        self,
        over: Mapping[str, Bounds | Choices],
        nodes: int,
        channels: int,
        owner: type[Parameters] = Parameters,
    ) -> None:
        """A mask has `nodes` values for each channel, unless the search varies the nodes too."""
        self._owner = owner
        parts: dict[str, Interval | Listed] = {}
        for name in sorted(over, key=lambda name: name == "mask"):
            named("parameter", name, owner.model_fields)
            given = over[name]
            if counts := parts.get("nodes"):
                nodes = int(counts.high) if isinstance(counts, Interval) else counts.choices[-1]
            shape = (channels, nodes)[channels == 1 :] if name == "mask" else ()
            with located(name):
                if isinstance(given, Bounds):
                    parts[name] = _interval(owner, name, given, shape)
                else:
                    parts[name] = _listed(owner, name, given)
        self.parts = {name: parts[name] for name in over}
        self.size = sum(part.size for part in parts.values())
        if self.size > MAX_NUMBERS:
            raise InputError(
                f"{self.size:,} numbers is past the limit of {MAX_NUMBERS:,} for a search; "
                "use fewer nodes, or search over mask_seed in place of mask"
            )

    def identity(self) -> str:
        return str(sorted((name, *vars(part).values()) for name, part in self.parts.items()))

    def grains(self) -> Floats:
        """For each number, about the least change that gives another value."""
        parts = [self.parts[name] for name in sorted(self.parts)]
        return np.repeat([part.grain for part in parts], [part.size for part in parts])

    def annotations(self, name: str) -> dict[str, str]:
        part = self.parts[name]
        return annotations(
            self._owner, name, part.high if isinstance(part, Interval) else part.choices[0]
        )

    def _shares(self, points: Floats) -> dict[str, Floats]:
        names = sorted(self.parts)
        ends = np.cumsum([self.parts[name].size for name in names])
        return dict(zip(names, np.split(_folded(points), ends[:-1], axis=1), strict=True))

    def columns(self, points: Floats) -> dict[str, NDArray[Any]]:
        """Each parameter's values, or their labels, at `points` (point, number)."""
        shares, found = self._shares(points), {}
        for name, part in self.parts.items():
            if isinstance(part, Interval):
                found[name] = part.values(shares[name])
            else:
                labels = np.array(axis_labels(name, list(part.choices)))
                found[name] = labels[part.positions(shares[name])]
        return found

    def values(self, points: Floats) -> list[dict[str, Any]]:
        """The parameters at each of `points`, as a study would give them."""
        shares = self._shares(points)
        found: list[dict[str, Any]] = [{} for _ in points]
        for name, part in self.parts.items():
            if isinstance(part, Interval):
                column = part.values(shares[name]).tolist()
                column = list(map(Current, column)) if isinstance(part.high, Current) else column
            else:
                column = [part.choices[position] for position in part.positions(shares[name])]
            for values, value in zip(found, column, strict=True):
                values[name] = value
        if "nodes" in self.parts and isinstance(self.parts.get("mask"), Interval):
            for values in found:
                values["mask"] = np.array(values["mask"])[..., : values["nodes"]].tolist()
        return found
