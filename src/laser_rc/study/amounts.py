"""Numbers with units in panels and claims. Only the map's axis can say what unit they need."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from laser_rc.study.views import Interval, Mark, Panel, Selection
from laser_rc.units import NAMED_UNITS, in_unit
from laser_rc.validation import InputError, located, validated


def _plain(given: Any, unit: str) -> Any:
    if isinstance(given, tuple):
        return tuple(_plain(each, unit) for each in given)
    if isinstance(given, Interval):
        return validated(Interval, {end: _plain(value, unit) for end, value in given})
    if not isinstance(given, str):
        return given
    if unit not in (*NAMED_UNITS, "P_th"):
        try:
            with suppress(AttributeError):  # pint's error for a label that is not a unit
                given = in_unit(given, unit)
        except ValueError as error:
            raise InputError(str(error)) from None
    with suppress(ValueError):
        if abs(number := float(given)) <= 1e308:
            return number
    raise InputError(f"give a plain number here, not {given!r:.60}")


def plain_places(selection: Selection, units: Mapping[str, str]) -> Selection:
    """`units` has those of the axes that hold numbers."""
    update: dict[str, dict[str, Any]] = {"where": {}, "relative_to": {}}
    for key, places in update.items():
        for dim, given in getattr(selection, key).items():
            with located(f"{key}.{dim}"):
                places[dim] = _plain(given, units[dim]) if dim in units else given
    return selection.model_copy(update=update)


def plain_looks(panel: Panel, *, x: str, y: str, c: str) -> Panel:
    """Its limits and marks, in these units of its sides."""
    update = {}
    for key, unit in ("xlim", x), ("ylim", y), ("clim", c):
        with located(key):
            update[key] = _plain(getattr(panel, key), unit)
    with located("marks"):
        update["marks"] = [
            Mark(x=_plain(mark.x, x), y=_plain(mark.y, y), label=mark.label) for mark in panel.marks
        ]
    return validated(Panel, dict(panel) | update)
