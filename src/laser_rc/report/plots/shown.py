"""What one panel shows, taken from its map."""

from collections.abc import Collection
from typing import Any

import xarray as xr

from laser_rc.report.plots.labels import equation
from laser_rc.report.plots.rulers import Side, has_order
from laser_rc.study.amounts import plain_looks
from laser_rc.study.selection import best_cell, in_plain_numbers, select, yardsticks
from laser_rc.study.views import Panel


def is_curve(points: xr.DataArray) -> bool:
    return "curve" in points.attrs


class Shown:
    """`values` has the dimensions `x`, `seed` and, unless it is None, `other`."""

    def __init__(self, dataset: xr.Dataset, panel: Panel, hidden: Collection[str] = ()) -> None:
        self.dataset, self.panel = dataset, panel
        self.values = values = self.chosen(panel.quantity)
        dims = [str(dim) for dim in values.dims if dim != "seed"]
        curves = [dim for dim in dims if is_curve(values[dim])]
        self.x = panel.x or (curves or dims)[0]
        self.other = next((dim for dim in dims if dim != self.x), None)
        self.is_heatmap = bool(self.other) and not (
            panel.curves or curves or "drawn_as" in values.attrs
        )
        sides = values[self.x], values[self.other] if self.is_heatmap else values, values
        x, y, c = (side.attrs.get("units", "1") for side in sides)
        self.panel = plain_looks(panel, x=x, y=y, c=c)
        is_compared = not (panel.relative_to or "baselines" in hidden)
        self.yardsticks = [self.chosen(n) for n in yardsticks(dataset, values.name) if is_compared]

        self._fixed = {str(name): at for name, at in values.coords.items() if not at.ndim}
        best = {} if "best" in hidden else best_cell(dataset) or {}
        is_here = all(at.item() == best.get(name) for name, at in self._fixed.items())
        self.best: dict[str, Any] = best if is_here else {}

    def chosen(self, quantity: str | None) -> xr.DataArray:
        """The panel's selection of any quantity, in order along each axis."""
        values = select(self.dataset, self.panel.model_copy(update={"quantity": quantity}))
        unsorted = (d for d in values.dims if not values.indexes[d].is_monotonic_increasing)
        if dims := [dim for dim in unsorted if has_order(values[dim])]:
            values = values.sortby(dims)
        if values.ndim > 1:
            return values
        return values.rename(seed="replicate").expand_dims("seed")

    def side(self, name: str) -> Side:
        """What the study asks of the axis `x`, `y` or `c`."""
        limits, label, scale = (getattr(self.panel, name + k) for k in ("lim", "label", "scale"))
        return Side(limits or (None, None), label, scale)

    def selection(self) -> list[str]:
        """What the panel holds fixed, in words."""
        words = [equation(at) for at in self._fixed.values()]
        if isinstance(seed := self.panel.where.get("seed"), int):
            words.append(f"seed {seed}")
        for name, value in in_plain_numbers(self.dataset, self.panel).relative_to.items():
            point = xr.DataArray(value, name=name, attrs=self.dataset[name].attrs)
            words.append(f"relative to {equation(point)}")
        return words
