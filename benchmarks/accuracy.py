"""How near `fast` is to the event-by-event process, and the plot of error against cost.

Errors are in units of the contract's tolerance, so 1 is the limit.
"""

from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from benchmarks.timing import best_time
from laser_rc import simulate
from tests import contract

CASES = list(contract.reference_cases())


def report(title, tables):
    table = pd.concat(tables, names=["case", "statistic"], keys=range(len(tables)))
    table["beyond_2_se"] = table.error.abs() - 2 * table.noise
    print(f"{title}: {len(table)} statistics, the worst being")
    print(
        table.nlargest(3, "beyond_2_se").round(2),
        f"\nlargest error {table.error.abs().max():.2f}\n",
    )


def error_and_cost(engine, steps, runs):
    """At the base point under constant pump, with a forced step. Costs are per 28.4 µs."""
    base = {"p_dc": 2.5, "eta": 0.2, "amplitude": 0, "detector": "instant"}
    samples, laser, expected = next(c for c in CASES if all(c[1][k] == base[k] for k in base))
    u = np.zeros(samples)
    shape = contract.shape(samples, **laser, engine=engine)
    forced = shape._replace(steps=steps, delay_steps=64 * steps)
    found = []
    with patch("laser_rc.models.counting.laser.choose_shape", return_value=forced):
        run = partial(simulate, engine=engine, seed=range(runs), threads=1, **laser)
        run(u[:1])  # compiles
        seconds = best_time(lambda: found.append(run(u).values), 1 + (runs > 16))
    responses = found[0]
    table = contract.errors(contract.summarise(contract.tabulate(responses, False)), expected)
    worst = table.iloc[table.error.abs().argmax()]
    return seconds / runs * 7100 / samples, abs(worst.error), worst.noise


def plot():
    figure = Figure(figsize=(6, 3.6), layout="constrained")
    axes = figure.add_subplot(xscale="log", yscale="log", xlim=(1e-3, 700), ylim=(0.03, 30))
    ladders = {"fast": (2, 3, 4, 6, 12), "recurrence": (16, 32, 64, 128, 600), "exact": (0,)}
    for engine, ladder in ladders.items():
        points = [error_and_cost(engine, steps, 128 if engine == "fast" else 6) for steps in ladder]
        axes.errorbar(*zip(*points, strict=True), marker="o", markersize=4, capsize=2, label=engine)
        for steps, (cost, error, _) in zip(ladder, points, strict=True):
            label = f"{62.5 / steps:.2g} ps" if steps else ""
            label += ", the default" * (steps in (6, 600))
            axes.annotate(label, (cost, error), (5, 3), textcoords="offset points", fontsize=7)
    axes.axhline(1, color="0.3", linestyle="--", linewidth=1, label="the contract")
    axes.set(xlabel="time per run on one core (s)", ylabel="worst error / tolerance")
    axes.legend(loc="upper left")
    figure.savefig(Path(__file__).parents[1] / "docs/images/error-against-cost.png", dpi=130)


def main():
    tables = {"responses": CASES} | {n: contract.device_cases(n) for n in ("devices", "coherent")}
    for name, cases in tables.items():
        report(name, [contract.errors(contract.measure(n, 128, **c), e) for n, c, e in cases])
    plot()


if __name__ == "__main__":
    main()
