"""Axis labels, scales and the look of all figures."""

from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axis import Axis
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter
from numpy.typing import NDArray

STYLE: dict[Any, Any] = {
    # As journals set their text. It is also embedded in a PDF several times as quickly.
    "font.family": ["STIXGeneral", "DejaVu Serif"],
    "mathtext.fontset": "stix",
    "font.size": 10,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.titley": 1.0,
    "legend.fontsize": 8.5,
    "lines.linewidth": 1.3,
    "lines.markersize": 3,
    "savefig.dpi": 200,
    "pdf.fonttype": 42,
    "hatch.color": "0.6",
}

_TYPESET = {
    "P_DC": r"$P_\mathrm{DC}$",
    "P_th": r"$P_\mathrm{th}$",
    "γ∥": r"$\gamma_\parallel$",
    "Γc": r"$\Gamma_c$",
}
_PREFIXES = {"s": [(1e-6, "µs"), (1e-9, "ns"), (1e-12, "ps")], "Hz": [(1e9, "GHz"), (1e6, "MHz")]}


def literal(text: object) -> str:
    """A user's text, safe from being read as mathematics."""
    return str(text).replace("$", r"\$")


def is_numeric(values: xr.DataArray) -> bool:
    return values.dtype.kind in "iuf"


def in_handy_unit(values: xr.DataArray) -> tuple[float, str]:
    """The size and name of the unit to draw in, such as (1e-9, 'ns')."""
    unit = values.attrs.get("units", "1")
    for size, name in _PREFIXES.get(unit, []):
        if size <= np.abs(values.values).max(initial=0) < 1e3 * size:
            return size, name
    return 1.0, "" if unit == "1" else _TYPESET.get(unit, unit)


def _symbol(values: xr.DataArray) -> str:
    symbol: str = values.attrs.get("symbol", "")
    return _TYPESET.get(symbol, symbol)


def label(values: xr.DataArray) -> str:
    """Such as 'feedback delay τ (ns)'."""
    unit = in_handy_unit(values)[1]
    name = values.attrs.get("long_name", str(values.name))
    return " ".join(filter(None, [name, _symbol(values), unit and f"({unit})"]))


def equation(value: xr.DataArray) -> str:
    """Such as 'τ = 4 ns', for one point of an axis."""
    size, unit = in_handy_unit(value)
    text = (
        f"{value.item() / size:.4g} {unit}".strip() if is_numeric(value) else literal(value.item())
    )
    return f"{_symbol(value) or value.name} = {text}"


def _spans(values: NDArray[Any], ratio: float) -> bool:
    finite = values[np.isfinite(values)]
    return bool(finite.size and finite.min() > 0 and finite.max() >= ratio * finite.min())


def wants_log_scale(values: xr.DataArray) -> bool:
    """Errors are compared by their ratio; other quantities only if they span decades."""
    if values.attrs.get("scale") == "linear":
        return False
    means = values.mean("seed", skipna=False).values
    return _spans(means, 2 if values.attrs.get("scale") == "log" else 50)


def is_log_spaced(points: NDArray[Any]) -> bool:
    """Whether the points would look more even on a log scale."""
    if len(points) < 3 or not _spans(points, 8):
        return False
    linear, log = np.diff(points), np.diff(np.log(points))
    return bool(log.max() / log.min() < linear.max() / linear.min())


def plain_log_ticks(axis: Axis, low: float, high: float) -> None:
    """0.01, 0.02, 0.05, ... where a log axis spans too little for powers of ten alone."""
    if high < 300 * low:
        steps = (1, 2, 5) if high > 6 * low else (1, 1.5, 2, 3, 4, 5, 7)
        axis.set_major_locator(LogLocator(subs=steps))
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
        axis.set_minor_formatter(NullFormatter())
