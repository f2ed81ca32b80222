"""Our time per run through `simulate` on one core. Run alone, this prints JSON."""

import json
import sys
from functools import partial

import numpy as np

from benchmarks.timing import best_time
from laser_rc import simulate
from laser_rc.tasks import make_series

U = make_series("mackey-glass").input
SEEDS = {"seed": range(32)}
LASERS = {
    "base point": {},
    "threshold: P_DC = 1, η = 0": {"p_dc": 1, "eta": 0},
    "β = 0.1": {"beta": 0.1},
    "β = 1": {"beta": 1},
    "10 carriers at threshold": {"beta": 1, "carrier_decay": 1e10},
}
MIXES = {
    "32 delays": {"delay": np.linspace(3e-9, 6e-9, 32)},
    "32 node counts": {"nodes": range(49, 81)},
}


def per_run(repeats=5, u=U, **parameters):
    parameters.setdefault("input_peak", abs(u).max())
    runs = simulate(u[:2], **parameters)[..., 0, 0].size  # compiles
    return best_time(lambda: simulate(u, threads=1, **parameters), repeats) / runs


def scattered_points(count=256):
    rng = np.random.default_rng(0)
    return [
        {
            "eta": rng.uniform(0, 0.6),
            "p_dc": rng.uniform(1, 4),
            "gamma": rng.uniform(0.1, 1.5),
            "nodes": int(rng.integers(16, 129)),
            "node_spacing": rng.uniform(40e-12, 90e-12),
            "delay": rng.uniform(3e-9, 6e-9),
        }
        for _ in range(count)
    ]


def each_in_a_full_batch(points):
    """Every point on a quarter of the input, which takes a quarter of the time."""
    options = {"u": U[: len(U) // 4], "input_peak": abs(U).max()}
    return 4 * np.mean([per_run(1, **options, **point, **SEEDS) for point in points])


CASES = {
    **{name: partial(per_run, **SEEDS, **laser) for name, laser in LASERS.items()},
    **{name: partial(per_run, **mix) for name, mix in MIXES.items()},
    "one run alone": per_run,
    "scattered": lambda: per_run(2, points=scattered_points()),
    "scattered, each in a full batch": lambda: each_in_a_full_batch(scattered_points()),
}

if __name__ == "__main__":
    chosen = [name for name in CASES if any(word in name for word in sys.argv[1:] or [""])]
    print(json.dumps({name: CASES[name]() for name in chosen}, indent=1, ensure_ascii=False))
