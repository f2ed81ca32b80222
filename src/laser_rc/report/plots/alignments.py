"""A picture with which to check where the drive was found in a trace."""

import io

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from laser_rc.arrays import Floats
from laser_rc.models.recorded.recording import Recording
from laser_rc.report.plots.labels import STYLE

_UNITS = ((1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns"), (1e-12, "ps"))


def _unit(times: Floats) -> tuple[float, str]:
    return next((unit for unit in _UNITS if np.abs(times).max() >= unit[0]), _UNITS[-1])


def _scaled(values: Floats) -> Floats:
    return (values - values.mean()) / (values.std() or 1)


def draw_alignment(recording: Recording) -> bytes:
    """A PNG of the trace over its drive, and of their correlation by delay."""
    (edges, drive), (times, trace), (delays, correlation) = (
        recording.curves[name] for name in ("drive", "trace", "correlation")
    )
    is_inverted = correlation[np.abs(correlation).argmax()] < 0
    sign, name = (-1, "trace, inverted") if is_inverted else (1, "trace")
    with matplotlib.rc_context(STYLE):
        figure = Figure(figsize=(7.6, 2.6), layout="constrained")
        left, right = figure.subplots(1, 2, width_ratios=[2, 1])
        size, unit = _unit(times)
        edges = np.r_[edges, 2 * edges[-1] - edges[-2]]
        left.stairs(_scaled(drive), edges / size, fill=True, color="0.8", label="drive")
        left.plot(times / size, sign * _scaled(trace), label=name)
        left.set(xlabel=f"time from the start of a training sample ({unit})", yticks=[])
        left.margins(x=0, y=0.2)
        left.legend(loc="upper right", ncols=2)
        size, unit = _unit(delays)
        right.plot(delays / size, sign * correlation)
        right.set(xlabel=f"delay of the trace ({unit})", ylabel="correlation with the drive")
        for axes in left, right:
            axes.axvline(0, color="black", linewidth=0.6, linestyle=":")
        picture = io.BytesIO()
        figure.savefig(picture, format="png")
    return picture.getvalue()
