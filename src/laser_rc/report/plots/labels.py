"""Axis labels, scales and the look of all figures."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import xarray as xr
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.font_manager import FontProperties
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter
from numpy.typing import NDArray

STYLE: dict[Any, Any] = {
    # As journals set their text. It is also embedded in a PDF several times as quickly.
    "font.family": ["STIXGeneral", "DejaVu Serif"],
    "mathtext.fontset": "stix",
    "font.size": 10,
    "figure.figsize": (3.8, 3.3),  # of one panel
    "figure.constrained_layout.w_pad": 0.06,
    "axes.grid": True,
    "grid.color": "#ebebeb",
    "grid.linewidth": 0.5,
    "axes.axisbelow": True,
    "axes.titlesize": "medium",
    "axes.titlelocation": "left",
    "axes.titley": 1.0,
    "legend.fontsize": "small",
    "lines.linewidth": 1.3,
    "lines.markersize": 3,
    "savefig.dpi": 200,
    "pdf.fonttype": 42,
    "hatch.color": "0.6",
}

CLOSE_LINES: dict[str, Any] = {"linespacing": 1.15}
"""The font's own spacing leaves room for large mathematics."""

_TYPESET = {
    "P_DC": r"$P_\mathrm{DC}$",
    "P_th": r"$P_\mathrm{th}$",
    "S_inj": r"$S_\mathrm{inj}$",
    "κ_inj": r"$\kappa_\mathrm{inj}$",
    "n_tr": r"$n_\mathrm{tr}$",
    "γ_nr": r"$\gamma_\mathrm{nr}$",
    "γ∥": r"$\gamma_\parallel$",
    "Γc": r"$\Gamma_c$",
}
_PREFIXES = {
    "s": [(1e-6, "µs"), (1e-9, "ns"), (1e-12, "ps")],
    "Hz": [(1e12, "THz"), (1e9, "GHz"), (1e6, "MHz")],
    "A": [(1e-3, "mA"), (1e-6, "µA"), (1e-9, "nA")],
    "1/s": [(1e12, "1/ps"), (1e9, "1/ns"), (1e6, "1/µs")],
    "m": [(1e-6, "µm"), (1e-9, "nm")],
}


def literal(text: object) -> str:
    """A user's text, safe from being read as mathematics."""
    return str(text).replace("$", r"\$")


def is_numeric(values: xr.DataArray) -> bool:
    return values.dtype.kind in "iuf"


def in_handy_unit(values: xr.DataArray) -> tuple[float, str]:
    """The size and name of the unit to draw in, such as (1e-9, 'ns')."""
    unit = values.attrs.get("units", "1")
    for size, name in _PREFIXES.get(unit, []) if is_numeric(values) else ():
        if size <= np.abs(values.values).max(initial=0) < 1e3 * size:
            return size, name
    return 1.0, "" if unit == "1" else _TYPESET.get(unit, unit)


def _symbol(values: xr.DataArray) -> str:
    symbol: str = values.attrs.get("symbol", "")
    return _TYPESET.get(symbol, symbol)


def label(values: xr.DataArray) -> str:
    """Such as 'feedback delay τ (ns)'. Scores, which have seeds, are drawn in their own unit."""
    unit = in_handy_unit(values)[1]
    if "seed" in values.dims and values.attrs.get("units") in _PREFIXES:
        unit = values.attrs["units"]
    name = values.attrs.get("long_name", str(values.name))
    return " ".join(filter(None, [name, _symbol(values), unit and f"({unit})"]))


def equation(value: xr.DataArray) -> str:
    """Such as 'τ = 4 ns', for one point of an axis."""
    size, unit = in_handy_unit(value)
    text = (
        f"{value.item() / size:.4g} {unit}".strip().replace(" 1/", " / ")
        if is_numeric(value)
        else literal(value.item())
    )
    return f"{_symbol(value) or value.name} = {text}"


def points_of(setting: Any) -> float:
    """The size of the font that a setting such as `axes.labelsize` gives."""
    return FontProperties(size=rcParams[setting]).get_size_in_points()


def panel_points(axes: Axes) -> float:
    """The width of a panel with its labels."""
    place: Any = axes.get_subplotspec()
    share = len(place.colspan) / place.get_gridspec().ncols
    return share * axes.figure.bbox.width * 72 / axes.figure.dpi


def letters_across(axes: Axes, size: float | None = None) -> int:
    """About how many letters of this size fit under a panel."""
    is_narrow = rcParams["font.family"][0].startswith("STIX")
    letter = (0.44 if is_narrow else 0.56) * (size or points_of("xtick.labelsize"))
    return max(8, int((panel_points(axes) - 4 * rcParams["font.size"]) / letter))


def printed_length(text: str) -> int:
    """Of its longest line."""
    return max(len(re.sub(r"\$.*?\$", "xxx", line)) for line in text.split("\n"))


def wrapped(phrases: Sequence[str], letters: int) -> str:
    """Joined by commas, on lines of at most `letters`. A phrase is broken only if it is longer."""
    lines = [""]
    for number, phrase in enumerate(phrases, 1):
        phrase += "," * (number < len(phrases))
        for part in (
            re.split("(?<!=) (?!=)", phrase) if printed_length(phrase) > letters else [phrase]
        ):
            if lines[-1] and printed_length(f"{lines[-1]} {part}") > letters:
                lines.append("")
            lines[-1] = f"{lines[-1]} {part}".lstrip()
    return "\n".join(lines)


def _spans(values: NDArray[Any], ratio: float) -> bool:
    finite = values[np.isfinite(values)]
    return bool(finite.size and finite.min() > 0 and finite.max() >= ratio * finite.min())


def wants_log_scale(values: xr.DataArray) -> bool:
    """Errors are compared by their ratio; other quantities only if they span decades."""
    if values.attrs.get("scale") == "linear":
        return False
    means = values.values.mean(axis=values.get_axis_num("seed"))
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
        steps: tuple[float, ...] = (1, 2, 3, 5, 7) if high > 5 * low else (1, 1.5, 2, 3, 4, 5, 7)
        steps = (1, 2, 5) if high > 15 * low else steps
        axis.set_major_locator(LogLocator(subs=steps))
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
        axis.set_minor_formatter(NullFormatter())
