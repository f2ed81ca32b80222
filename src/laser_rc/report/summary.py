"""A study's scores in a few lines of text."""

from collections.abc import Mapping
from typing import Any

from laser_rc.study.measures import BASELINE_NAMES, MEASURES


def score_lines(summary: Mapping[str, Mapping[str, Any]]) -> list[str]:
    """For each sweep, its best cell's score beside its baselines, from a plan's summary.json."""
    return [f"{name}: {_score(sweep)}" for name, sweep in summary.items()]


def _score(sweep: Mapping[str, Any]) -> str:
    means = {name: mean for name, (mean, _) in sweep["numbers"].items()}
    if sweep["measure"] in means:
        text = f"{sweep['label']} {means[sweep['measure']]:.3g}"
    elif "nmse" in means:
        text = f"NMSE {means['nmse']:.3g}"
    else:
        return f"{sweep['label']}, see its figure"
    if sweep["best"]:
        text += " at " + ", ".join(f"{axis} = {value}" for axis, value in sweep["best"].items())
    names = [name for name in MEASURES[sweep["measure"]].baselines if name in means]
    baselines = ", ".join(f"{BASELINE_NAMES[name]} {means[name]:.3g}" for name in names)
    return f"{text} ({baselines})" if baselines else text
