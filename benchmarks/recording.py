"""Memory and time to score a binary trace of 10⁸ samples, from its file to the report."""

import argparse
from multiprocessing import Process

import numpy as np
import scipy.io

from benchmarks.timing import fresh_lab, show, time_process
from laser_rc.models.recorded import Recorded
from laser_rc.tasks import make_series

SLOTS = {"nodes": 64, "node_spacing": 62.5e-12}
RATE, LEAD, CLOCK_ERROR = 80e9, 1.2345e-6, 20e-6
FORMATS = {"int16.npy": np.int16, "float64.npy": np.float64, "float64.mat": np.float64}
BLOCK = 1 << 22


def write_trace(path, dtype, samples, u):
    """A saturating device with a short memory, seen by a noisy oscilloscope with a fast clock."""
    swing = Recorded(**SLOTS).swing(u).ravel()
    light = np.r_[0, np.tanh(3 * (swing + 0.5 * np.roll(swing, 70)) + 0.3), 0]
    trace, rng = np.empty(samples, dtype), np.random.default_rng(0)
    for first in range(0, samples, BLOCK):
        times = np.arange(first, min(first + BLOCK, samples)) / (RATE * (1 + CLOCK_ERROR))
        slots = np.floor((times - LEAD) / SLOTS["node_spacing"]).astype(int) + 1
        trace[first : first + BLOCK] = rng.normal(-1000 * light.take(slots, mode="clip"), 30)
    if path.suffix == ".mat":
        scipy.io.savemat(path, {"CH1": trace})
    else:
        np.save(path, trace)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=float, default=1e8)
    samples = int(parser.parse_args().samples)
    # The drive fills the trace, which takes the most memory.
    inputs = int((samples / RATE - 2 * LEAD) / SLOTS["node_spacing"] / SLOTS["nodes"] * 0.999)
    split = {"warmup": 100, "train": inputs * 3 // 4, "test": inputs // 4 - 100}
    u = make_series("narma", **split).input
    show("File", "Samples", "Peak memory (GB)", "Seconds", "Error of the start (slots)", "NMSE")
    show(*["---"] * 6)
    for name, dtype in FORMATS.items():
        with fresh_lab() as lab:
            # In a process of its own, since a child's peak memory begins at its parent's.
            writer = Process(target=write_trace, args=(lab.folder / name, dtype, samples, u))
            writer.start()
            writer.join()
            recorded = SLOTS | {"model": "recorded", "path": name, "sample_rate": RATE}
            tasks, sweeps = {"task": {"kind": "narma"} | split}, {"map": {"task": "task"}}
            lab.write({"parameters": recorded, "tasks": tasks, "sweeps": sweeps})
            seconds, peak = time_process(lab, "laser_rc", "run", "study.yaml")
            found = lab.map()
            error = (found.trace_start.item() / (1 + CLOCK_ERROR) - LEAD) / SLOTS["node_spacing"]
            cells = f"{peak:.2f}", f"{seconds:.0f}", f"{error:.2f}", f"{found.nmse.item():.3f}"
            show(name, f"{samples:,}", *cells)


if __name__ == "__main__":
    main()
