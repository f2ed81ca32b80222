"""A made-up optical bench: traces whose start and states are known."""

from functools import cache

import numpy as np

import laser_rc
from laser_rc.models.recorded import Recorded
from laser_rc.models.recorded.reading import read_recording
from laser_rc.tasks import make_series

SPACING, NODES = 62.5e-12, 16
SPLIT = {"warmup": 30, "train": 600, "test": 300}
TRAINING = slice(30, 630)
SLOTS = {"nodes": NODES, "node_spacing": SPACING}
RATE, LEAD = 53.7e9, 41.37e-9


@cache
def laser_run(kind="narma", **parameters):
    """The input, and the responses of the simulated laser."""
    u = make_series(kind, **SPLIT).input
    return u, laser_rc.simulate(u, threads=1, **SLOTS | parameters).values


def scope(values, *, step=SPACING, rate=RATE, lead=LEAD, tail=5e-9, noise=0.01, seed=0):
    """Each of `values` is held for `step`. The trace is inverted and offset, and idles around."""
    flat = np.ravel(values)
    times = np.arange(int((lead + len(flat) * step + tail) * rate)) / rate - lead
    slots = np.floor(times / step).astype(int)
    light = np.where((slots >= 0) & (slots < len(flat)), flat.take(slots, mode="clip"), flat.mean())
    light = light + np.random.default_rng(seed).normal(0, noise * flat.std(), len(light))
    return 0.3 - 0.002 * light


def read(folder, values, u, **settings):
    np.save(folder / "file.npy", values)
    recorded = Recorded(**SLOTS | {"path": "file.npy", "sample_rate": RATE} | settings)
    return read_recording(recorded, folder, u.reshape(len(u), -1), TRAINING)


def slots_late(recording, lead=LEAD):
    return (recording.alignment["trace_start"] - lead) / SPACING


def study(kind="narma", **recorded):
    """One study for both lasers."""
    lab = {"model": "recorded", "path": "scope.npy", "sample_rate": RATE} | recorded
    return {
        "seeds": 2,
        "parameters": SLOTS,
        "baselines": ["linear"],
        "tasks": {"task": {"kind": kind, **SPLIT}},
        "sweeps": {"simulated": {"task": "task"}, "map": {"task": "task", "parameters": lab}},
    }
