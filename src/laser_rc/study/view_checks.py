"""Check, before anything runs, that panels and claims ask only for what the maps will hold."""

from collections.abc import Mapping, Sequence
from typing import Any

from laser_rc.measures.base import Dimension
from laser_rc.study.amounts import plain_looks, plain_places
from laser_rc.study.axes import Scalar
from laser_rc.study.grid import Grid
from laser_rc.study.trials import SweepTrials
from laser_rc.study.views import Claim, Interval, Panel, Selection
from laser_rc.validation import InputError, named, unknown


def _curve_points(grid: Grid, along: Dimension) -> Sequence[int] | None:
    """None for times and frequencies, where a number selects the nearest point."""
    if along.length is None:
        return None
    count = max(along.length(cell.reservoir, cell.scoring.data.task) for cell in grid.cells())
    points = along.points(count, grid.cell(0).reservoir)
    return range(points[0], points[-1] + 1)


def _chosen(dim: str, wanted: Any, points: Sequence[Any] | None) -> list[Any]:
    items = list(wanted) if isinstance(wanted, tuple) else [wanted]
    if points is None:
        found = [] if any(isinstance(item, str) for item in items) else items
    elif isinstance(wanted, Interval):
        is_numeric = str not in map(type, (points[0], wanted.min, wanted.max))
        found = [p for p in points if is_numeric and wanted.min <= p <= wanted.max]
    else:
        matches = [[point for point in points if point == item] for item in items]
        found = [point for match in matches for point in match] if all(matches) else []
    if not found:
        raise InputError(
            f"{dim}: {wanted} is not on the axis; choose from {points or 'numbers'!s:.200}"
        )
    return found


def _units(sweep: SweepTrials, along: Dimension | None) -> dict[str, str]:
    """Of the dimensions that hold numbers."""
    grid = sweep.grid
    numeric = (dim for dim, points in grid.points.items() if not isinstance(points[0], str | bool))
    units = {dim: grid.annotations(dim)["units"] for dim in numeric}
    return units | ({along.name: along.unit} if along else {})


def _what_is_left(selection: Selection, sweeps: Mapping[str, SweepTrials]) -> dict[str, Any]:
    """The points of each dimension that a selection leaves, with the seeds last."""
    sweep = named("sweep", selection.sweep, sweeps)
    quantity = named("quantity", selection.quantity or sweep.grid.measure.name, sweep.quantities())
    known: dict[str, Any] = sweep.grid.points
    if quantity.along:
        known[quantity.along.name] = _curve_points(sweep.grid, quantity.along)
    known |= sweep.categories(quantity)
    left, selection = dict(known), plain_places(selection, _units(sweep, quantity.along))
    for dim, wanted in [*selection.relative_to.items(), *selection.where.items()]:
        chosen = _chosen(dim, wanted, named("axis", dim, known))
        if isinstance(wanted, Scalar) and len(chosen) > 1:
            raise InputError(f"{dim}: {wanted} names several cells; give it as [{wanted}]")
        if dim in selection.where:
            left[dim] = chosen if known[dim] else None
    fixed = [dim for dim, wanted in selection.where.items() if isinstance(wanted, Scalar)]
    return {dim: left[dim] for dim in left if dim not in [*fixed, "seed"]} | {"seed": left["seed"]}


def check_panel(panel: Panel, sweeps: Mapping[str, SweepTrials]) -> None:
    left = _what_is_left(panel, sweeps)
    *dims, _ = left
    if len(dims) > 2:
        raise InputError(f"a panel shows two axes at most; fix one of {dims} with `where:`")
    if panel.x is not None and panel.x not in dims:
        raise InputError("x: " + unknown("axis", panel.x, dims))
    for quantity in panel.beside:
        *others, _ = _what_is_left(panel.model_copy(update={"quantity": quantity}), sweeps)
        if others != dims or len(dims) != 1:
            raise InputError(
                f"beside: {quantity} must share the panel's one axis; give it its own panel"
            )
    sweep = sweeps[panel.sweep]
    drawn = sweep.quantities()[panel.quantity or sweep.grid.measure.name]
    curve = drawn.along.name if drawn.along and drawn.along.name in dims else None
    x = panel.x or curve or next(iter(dims), None)
    _check_side(panel, "x", left[x] if x else [])
    units, own = _units(sweep, drawn.along), "1" if panel.relative_to else drawn.unit
    across = units.get(x or "", "1")
    if len(dims) == 2 and not (panel.curves or curve or "drawn_as" in drawn.shown):
        y = next(dim for dim in dims if dim != x)
        _check_side(panel, "y", left[y])
        plain_looks(panel, x=across, y=units.get(y, "1"), c=own)
        return
    plain_looks(panel, x=across, y=own, c=own)
    for key in ("clim", "clabel", "cscale", *["cmap"] * (len(dims) < 2)):
        if getattr(panel, key) is not None:
            raise InputError(f"{key}: this panel is not a heatmap; remove it")


def _check_side(panel: Panel, side: str, points: Sequence[Any] | None) -> None:
    """`points` is None for times and frequencies."""
    if points is None:
        return
    has_order = 1 < len(points) == len(set(points)) and not isinstance(points[0], str | bool)
    for key in f"{side}lim", f"{side}scale":
        if getattr(panel, key) is not None and not has_order:
            raise InputError(f"{key}: this axis is not a scale; choose its points with `where:`")
    if getattr(panel, f"{side}scale") == "log" and min(points) <= 0:
        raise InputError(f"{side}scale: a log scale cannot show {min(points)}; narrow `where:`")


def check_claim(claim: Claim, sweeps: Mapping[str, SweepTrials]) -> None:
    left = _what_is_left(claim, sweeps)
    seeds = left.pop("seed")
    if claim.along is not None:
        if claim.along not in left:
            raise InputError("along: " + unknown("axis", claim.along, left))
        points = left[claim.along] or [0]
        if len(set(points)) < len(points):
            raise InputError(
                f"along: {claim.along} repeats a value; put another axis first in `linked`"
            )
        if claim.kind != "plateau" and isinstance(points[0], str | bool):
            raise InputError(f"along: {claim.along} has no order; use `kind: ordering`")
    if claim.lower_than and set(_what_is_left(claim.lower_than, sweeps)["seed"]) != set(seeds):
        raise InputError(
            "lower_than: the sides are compared seed by seed; give them the same seeds"
        )
