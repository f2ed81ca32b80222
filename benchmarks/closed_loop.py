"""A closed loop against the open one, per sample, on 32 reservoirs and one core.

The closed loop is timed as `measure: valid_time` runs it: with each reservoir's start, its lead-in
and its readout. Give `quick` to check only that this runs.
"""

import sys
from pathlib import Path

import numpy as np

from benchmarks.timing import best_time, show
from laser_rc.measures.forecasting import Attempt, forecast
from laser_rc.models import MODELS
from laser_rc.readout.options import Readout
from laser_rc.readout.ridge import RidgeReadout
from laser_rc.runs.driving import drive
from laser_rc.runs.scoring import one_blas_thread
from laser_rc.runs.threads import finish
from laser_rc.tasks import KINDS

RUNS = 32
SEEDS = [{"seed": seed} for seed in range(RUNS)]
UNLIKE = [{"eta": 0.02 * i, "node_spacing": 50e-12 + 3e-12 * i} for i in range(RUNS)]
CASES = [
    ("lasers", "counting", "mackey-glass", SEEDS),
    ("lasers", "counting", "lorenz", SEEDS),
    ("lasers, each with its own step and delay", "counting", "mackey-glass", UNLIKE),
    ("coherent lasers", "coherent", "lorenz", SEEDS),
    ("echo state networks", "esn", "lorenz", SEEDS),
]


def microseconds(reservoirs, data, length, repeats):
    """Per sample of all the reservoirs: in the open loop, and in the closed one."""
    task = data.task
    runs = [(r, data, np.zeros((task.samples, r.nodes), np.float32)) for r in reservoirs]
    finish(drive(runs))
    ridge = RidgeReadout(data.target, warmup=task.warmup, train=task.train)
    limit = np.abs(data.input).max()
    fits = (ridge.fit(responses) for _, _, responses in runs)
    attempts = [
        Attempt(reservoir, fit.weights, fit.intercept, (0, 0), task.training.stop, limit)
        for reservoir, fit in zip(reservoirs, fits, strict=True)
    ]

    def close():
        return list(forecast(attempts, data, Readout(), length, finish))

    close()
    opened = best_time(lambda: finish(drive(runs)), repeats) / task.samples
    return 1e6 * opened, 1e6 * best_time(close, repeats) / length


def main(quick):
    split = {"train": 1000, "test": 500} if quick else {}
    length, repeats = (500, 2) if quick else (2000, 7)
    show(f"{RUNS} of", "task", "open (µs)", "closed (µs)", "ratio")
    show(*["---"] * 5)
    for name, model, kind, points in CASES:
        data = KINDS[kind](**split).data(Path())
        opened, closed = microseconds([MODELS[model](**p) for p in points], data, length, repeats)
        show(name, kind, f"{opened:.3g}", f"{closed:.3g}", f"{closed / opened:.2f}")


if __name__ == "__main__":
    with one_blas_thread():
        main("quick" in sys.argv)
