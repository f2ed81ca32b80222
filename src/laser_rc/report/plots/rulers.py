"""An axis of a map, laid along one side of a panel."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from laser_rc.report.plots.labels import (
    CLOSE_LINES,
    in_handy_unit,
    is_log_spaced,
    is_numeric,
    label,
    letters_across,
    literal,
    plain_log_ticks,
    printed_length,
)

_MOST_TICKS, _MOST_NAMES = 7, 24


class Side(NamedTuple):
    """What a panel asks of its x, y or colour axis."""

    limits: tuple[float | None, float | None] = (None, None)
    label: str | None = None
    scale: str | None = None

    def is_log(self, by_default: bool) -> bool:
        if self.scale:
            return self.scale == "log"
        return by_default and all(end is None or end > 0 for end in self.limits)

    def ends(self, low: float, high: float, unit: float = 1) -> tuple[float, float]:
        """The limits, with these for free ends, unless all the data lie beyond the other."""
        bottom, top = (None if end is None else end / unit for end in self.limits)
        if bottom is not None and top is None and high <= bottom:
            high = bottom + (abs(bottom) or 1)
        if top is not None and bottom is None and low >= top:
            low = top - (abs(top) or 1) / 2
        return low if bottom is None else bottom, high if top is None else top

    def apply(self, axes: Axes, side: str, name: str, *, log: bool, unit: float = 1) -> None:
        """Call this after drawing, so that a free end fits the data."""
        axis = axes.xaxis if side == "x" else axes.yaxis
        axis.set_label_text(name if self.label is None else self.label, **CLOSE_LINES)
        if log:
            if not axis.get_data_interval()[1] > 0:  # matplotlib would refuse to draw it
                axes.set(**{f"{side}lim": (0.1, 1)})
            axes.set(**{f"{side}scale": "log"})
        if self.limits != (None, None):
            axes.set(**{f"{side}lim": self.ends(*axis.get_view_interval(), unit)})
        if log:
            plain_log_ticks(axis, *axis.get_view_interval())


def linked_with(points: xr.DataArray) -> list[xr.DataArray]:
    """An axis, and then those that move with it."""
    others = (other for name, other in points.coords.items() if name != points.name)
    return [points, *(other for other in others if other.dims == points.dims)]


def has_order(points: xr.DataArray) -> bool:
    """Whether distances along it mean something."""
    return (
        is_numeric(points)
        and points.name != "replicate"
        and 1 < points.size == len(np.unique(points.values))
    )


class Ruler:
    def __init__(self, points: xr.DataArray, wanted: Side) -> None:
        self.linked, self._wanted = linked_with(points), wanted
        self.has_order = has_order(points)
        self.unit = in_handy_unit(points)[0] if self.has_order else 1.0
        self.places = points.values / self.unit if self.has_order else np.arange(points.size)
        self._is_log = self.has_order and wanted.is_log(is_log_spaced(self.places))

    def find(self, cell: Mapping[str, Any]) -> int | None:
        """The position of a cell, if it is among the points."""
        same = [points.values == cell.get(str(points.name)) for points in self.linked]
        return next(iter(np.flatnonzero(np.all(same, axis=0)).tolist()), None)

    def edges(self) -> Any:
        """Of cells around the points."""
        if not self.has_order:
            return np.arange(len(self.places) + 1) - 0.5
        even = np.log(self.places) if self._is_log else self.places
        padded = np.pad(even, 1, mode="reflect", reflect_type="odd")
        edges = (padded[1:] + padded[:-1]) / 2
        return np.exp(edges) if self._is_log else edges

    def lay_out(self, axes: Axes, side: str, *, of_cells: bool = False) -> None:
        """Linked axes each get a line of the label, and their value in each tick."""
        axis = axes.xaxis if side == "x" else axes.yaxis
        name = ("\n" if side == "x" else ",\n").join(map(label, self.linked))
        if side == "x":  # points whose scores are missing keep their place
            axes.update_datalim(np.column_stack([self.places] * 2), updatey=False)
            axes.autoscale(axis="x")
        self._wanted.apply(axes, side, name, log=self._is_log, unit=self.unit)
        if not self.has_order:
            axes.set(**{f"{side}lim": (-0.5, len(self.places) - 0.5)})
        is_few = of_cells and len(self.places) <= _MOST_TICKS
        if is_few or not self.has_order or self.linked[1:]:
            self._name_points(axes, side, 0.6 if of_cells else 0.8)
        elif not self._is_log and self.linked[0].dtype.kind != "f":
            axis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))

    def _name_points(self, axes: Axes, side: str, share: float) -> None:
        """`share` of the panel's width is left for the ticks."""
        axis = axes.xaxis if side == "x" else axes.yaxis
        rows = zip(*map(_texts, self.linked), strict=True)
        names = [("\n" if side == "x" else ", ").join(row) for row in rows]
        room = share * letters_across(axes) / (max(map(printed_length, names)) + 1)
        room = room if side == "x" else 2 * _MOST_TICKS
        style: dict[str, Any] = {}
        # Words cannot be guessed from their neighbours, so they lean before any is left out.
        if len(names) > room and not all(map(is_numeric, self.linked)):
            room = _MOST_NAMES
            if side == "x":
                names = [name.replace("\n", ", ") for name in names]
                style = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
        low, high = axis.get_view_interval()
        ends = np.array([low, high, *self.places], float)
        start, stop, *spots = np.log(ends) if self._is_log else ends
        kept: list[int] = []
        for index, spot in enumerate(spots):
            is_clear = not kept or spot - spots[kept[-1]] >= (stop - start) / room
            if start <= spot <= stop and is_clear:
                kept.append(index)
        axis.set_ticks(self.places[kept], [names[index] for index in kept], **CLOSE_LINES | style)
        axis.set_ticks([], minor=True)


def _texts(points: xr.DataArray) -> list[str]:
    if points.dtype.kind != "f":
        return [literal(point) for point in points.values]
    scaled = points.values / in_handy_unit(points)[0]
    for digits in range(3, 17):  # as few as tell the points apart
        texts = [f"{float(f'{point:.{digits}g}'):.{max(digits, 5)}g}" for point in scaled]
        if len(set(texts)) == len(set(scaled)):
            break
    return texts
