"""`make bench`: the table of docs/performance.md, beside the peers in one run."""

import csv
import json
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

from llvmlite.binding import get_host_cpu_features

import laser_rc
from benchmarks import closed_loop, coherent, peers
from benchmarks.cases import CASES, LASERS, MIXES, U
from benchmarks.timing import SNAKEMAKE, best_time, fresh_lab, python_output, show, time_process
from laser_rc.runs.scoring import one_blas_thread
from laser_rc.study.grids import Grids
from tests.laser.test_determinism import AVX2

RUNS_OF_THE_PAPER = 5840
BIASES = [1.2, 1.6, 2, 2.5, 3, 4]
SMALL_STUDY = {
    "seeds": 128,
    "tasks": {"chaos": {"kind": "mackey-glass"}},
    "sweeps": {"base": {"task": "chaos"}},
}
LIKE_THE_PAPER = {
    "tasks": {"chaos": {"kind": "mackey-glass"}},
    "sweeps": {
        "error": {"task": "chaos", "axes": {"eta": [0.05, 0.1, 0.2, 0.3], "p_dc": BIASES}},
        "memory": {"task": "chaos", "measure": "memory_capacity", "axes": {"p_dc": BIASES}},
    },
    "seeds": 16,
}
PROFILED = f"import laser_rc; laser_rc.run({LIKE_THE_PAPER}, cores=1, progress=False)"


def with_avx2_alone():
    script = "from benchmarks.cases import *; print(json.dumps({n: c() for n, c in CASES.items()}))"
    return json.loads(python_output(script, NUMBA_CPU_NAME="haswell", NUMBA_CPU_FEATURES=AVX2))


def show_runs(t):
    native = {name: case() for name, case in CASES.items()}
    both = native, with_avx2_alone() if get_host_cpu_features()["avx512f"] else native
    show("Per run, on one core", "Time", "With AVX2 alone", "rebop on that laser")
    show(*["---"] * 4)
    for name in *LASERS, "one run alone":
        own = peers.time_and_check(peers.run_rebop, **LASERS.get(name, {}) | {"eta": 0})
        cells = (f"{times[name] * 1e3:.1f} ms, T / {t / times[name]:,.0f}" for times in both)
        show(name, *cells, f"{own:.2g} s, {own / both[0][name]:,.0f} times ours")
    rows = {f"{name}, against 32 seeds": (name, "base point") for name in MIXES}
    rows["256 scattered points, against each in a full batch"] = (
        "scattered",
        "scattered, each in a full batch",
    )
    for title, (name, other) in rows.items():
        cells = (f"{times[name] * 1e3:.1f} ms, {times[name] / times[other]:.2f}×" for times in both)
        show(title, *cells, "")


def from_nothing(lab, *command, cores=2):
    shutil.rmtree(lab.results, ignore_errors=True)
    return time_process(lab, *command, cores=cores)[0]


def show_studies(t, lab):
    show("Studies, from an empty store", "Time")
    show("---", "---")
    paper = ("laser_rc", "run", "paper")
    from_nothing(lab, "laser_rc", "run", "quick")  # compiles
    from_nothing(lab, "laser_rc", "run", lab.write(LIKE_THE_PAPER))
    two = from_nothing(lab, *paper)
    trials = Grids.read("paper").trials
    runs = len({each.run_keys()[0] for each in trials if each.setup.reservoir.unit == "photons"})
    scaled = two / t * RUNS_OF_THE_PAPER / runs
    show(f"the paper, {runs:,} runs, two cores", f"{two:.1f} s, {two / t:.2f} T")
    show(f"the same, per {RUNS_OF_THE_PAPER:,} runs", f"{scaled:.2f} T")
    stored = sum(path.stat().st_size for path in lab.results.rglob("*"))
    claims = (lab.results / "paper/claims.csv").read_text().splitlines()
    verdicts = Counter(claim["verdict"] for claim in csv.DictReader(claims))
    show("its disk and its verdicts", f"{stored / 1e9:.2f} GB, {dict(verdicts)}")
    show("the paper, with nothing to do", f"{time_process(lab, *paper)[0]:.1f} s")

    def run():
        shutil.rmtree(lab.results)
        return best_time(lambda: laser_rc.run(SMALL_STUDY, results=lab.results, progress=False), 1)

    through_run = min(run() for _ in range(5))
    in_memory = best_time(lambda: laser_rc.simulate(U, seed=range(128)), 5)
    ratio = f"{through_run / in_memory:.2f} times `simulate`"
    show("128 runs through `laser_rc.run`, warm", f"{through_run:.2f} s, {ratio}")
    study = lab.write(SMALL_STUDY)
    commands = {
        "the command": ("laser_rc", "run", study),
        "Snakemake": (*SNAKEMAKE, "--cores", 2, "--configfile", study),
    }
    for name, command in commands.items():
        seconds = min(from_nothing(lab, *command) for _ in range(3))
        show(f"the same through {name}, to the report", f"{seconds:.1f} s")


def seconds_in_batches(lab, *options):
    """By py-spy's samples of the paper on one thread, less imports and loading kernels."""
    shutil.rmtree(lab.results)
    record = [Path(sys.executable).with_name("py-spy"), "record", "-r", "200", "-f", "raw"]
    command = [*record, *options, "-o", "samples", "--", sys.executable, "-c", PROFILED]
    subprocess.run(command, cwd=lab.folder, capture_output=True)
    stacks = (line.rsplit(" ", 1) for line in (lab.folder / "samples").read_text().splitlines())
    warm = (pair for pair in stacks if "importlib" not in pair[0] and "numba" not in pair[0])
    return sum(int(count) for stack, count in warm if "batch_task" in stack) / 200


def main():
    t = peers.time_and_check(peers.run_rebop, eta=0)
    delayed = peers.time_and_check(peers.run_bioscrape)
    laser_rc.simulate(U[:1], engine="exact")
    exact = best_time(lambda: laser_rc.simulate(U[:250], engine="exact")) * len(U) / 250
    print(f"\nOne run: rebop T = {t:.1f} s, bioscrape {delayed:.0f} s, our exact {exact:.1f} s\n")
    show_runs(t)
    print()
    coherent.main()
    print()
    with one_blas_thread():
        closed_loop.main(quick=False)
    print()
    with fresh_lab() as lab:
        show_studies(t, lab)
        first = best_time(lambda: python_output("import laser_rc; laser_rc.simulate([0.0] * 7100)"))
        show("a new process to its first `simulate` result", f"{first:.1f} s")
        share = seconds_in_batches(lab, "--gil") / seconds_in_batches(lab)
        show("the share of batches like the paper's that holds the GIL", f"{share:.1%}")


if __name__ == "__main__":
    main()
