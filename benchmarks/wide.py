"""Time far from the base point, and each feature at its usual size and at ten times that."""

import numpy as np

from benchmarks.cases import SEEDS, per_run
from benchmarks.timing import SNAKEMAKE, best_time, fresh_lab, show, time_process
from laser_rc import LaserReservoir, open_responses, run, simulate, start
from laser_rc.measures.base import Run
from laser_rc.runs.scoring import make_scorer
from laser_rc.runs.threads import finish
from laser_rc.study.grids import Grids
from laser_rc.tasks import make_series
from tests.contract import QUANTUM_DOT
from tests.lab import small_study

LASERS = [
    {}, {"nodes": 10}, {"nodes": 1000}, {"samples": 200}, {"samples": 100_000},
    {"beta": 1e-4}, {"beta": 1, "p_dc": 0.01, "gamma": 0}, {"p_dc": 0.5, "gamma": 0.1},
    {"p_dc": 20}, {"eta": 0.8}, {"gamma": 5}, {"detector": "photodiode"},
    {"engine": "rate-equations"},
    {"bandwidth": 2e9, "detector": "photodiode"}, {"bandwidth": 2e9}, {"channels": 3},
    {"transparency": 4000}, {"engine": "langevin"}, {"model": "coherent", "alpha": 3},
    {"model": QUANTUM_DOT}, {"model": "esn"},
    {"model": "esn", "nodes": 1000}, {"model": "taps"},
]  # fmt: skip
KINDS = ("mackey-glass", "pattern", "memory", "narma", "sine-square", "channel", "parity")
MEASURES = (
    "nmse",
    "memory_capacity",
    "capacity",
    "consistency",
    "g2",
    "g2_lag",
    "spectrum",
    "trace",
)
DETECTORS = {"efficiency": 0.5, "noise": 5, "adc_bits": 8}
SCORINGS = [("memory", measure, {}) for measure in MEASURES] + [("parity", "error_rate", {})]
SCORINGS += [("memory", "nmse", {option: value}) for option, value in DETECTORS.items()]
SPLITS = [{"warmup": 100, "train": 5000 * times, "test": 2000 * times} for times in (1, 10)]


def milliseconds(action, *arguments, **options):
    return f"{best_time(lambda: action(*arguments, **options), 2) * 1e3:.3g} ms"


def time_lasers():
    for laser in LASERS:
        parameters = laser.copy()
        u = make_series(
            "mackey-glass", warmup=0, train=parameters.pop("samples", 7100) - 3, test=3
        ).input
        u = np.transpose([np.roll(u, 100 * i) for i in range(parameters.pop("channels", 1))])
        show(laser, f"{per_run(2, u, **SEEDS, **parameters) * 1e3:.3g} ms")


def time_tasks():
    for kind in KINDS:
        show(kind, *(milliseconds(make_series, kind, **split) for split in SPLITS))


def time_file(lab, split):
    path = lab.folder / "data.csv"
    np.savetxt(path, np.random.default_rng(0).random((sum(split.values()) + 1, 3)), delimiter=",")
    seconds = best_time(lambda: make_series("file", path=str(path), column=2, **split), 1)
    return f"{seconds * 1e3:.3g} ms"


def time_scorings(lab):
    for kind, measure, readout in SCORINGS:
        times = []
        for split in SPLITS:
            study = small_study(
                {}, split | {"kind": kind}, {"measure": measure}, parameters={}, readout=readout
            )
            trial = Grids.read(lab.write(study)).trials[0]
            u = trial.setup.scoring.data.input
            runs = [Run(a, simulate(u, seed=a.seed).values) for a in trial.reservoirs()]
            times.append(milliseconds(make_scorer(trial.setup.scoring), [runs], finish))
        show(measure, readout, *times)


def time_interfaces(split):
    """The same 128 runs through each interface, on two cores."""
    study = small_study({}, split | {"kind": "mackey-glass"}, parameters={}, seeds=128)
    u = make_series("mackey-glass", **split).input
    times = {"simulate": best_time(lambda: simulate(u, seed=range(128)), 1)}
    times["LaserReservoir, one run"] = best_time(lambda: LaserReservoir().fit_transform(u[:, None]))
    laser = start(input_peak=1, seed=range(128))
    times["advance, in 100 pieces"] = best_time(lambda: [*map(laser.advance, np.split(u, 100))], 1)
    with fresh_lab() as lab:
        path = lab.write(study)
        times["laser_rc.run"] = best_time(
            lambda: run(path, store=lab.folder / "s", progress=False), 1
        )
        commands = {
            "snakemake": (*SNAKEMAKE, "--cores", 2, "--configfile", path, "--config", "results=r"),
            "run": ("laser_rc", "run", path),
            "plan": ("laser_rc", "plan", path),
            "status --draw": ("laser_rc", "status", path, "--draw"),
            "export .zarr": ("laser_rc", "export", path, "map", "all.zarr"),
            "export .mat": ("laser_rc", "export", path, "map", "run.mat", "--at", "seed=0"),
        }
        times |= {name: time_process(lab, *command)[0] for name, command in commands.items()}
        cube = open_responses(path, "map", results=lab.results)
        times["open_responses, mean"] = best_time(lambda: cube.mean().compute(), 1)
    return times


def main():
    time_lasers()
    with fresh_lab() as lab:
        time_tasks()
        show("file", *(time_file(lab, split) for split in SPLITS))
        time_scorings(lab)
    usual, large = map(time_interfaces, SPLITS)
    for name in usual:
        show(name, f"{usual[name]:.2g} s", f"{large[name]:.2g} s")


if __name__ == "__main__":
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        main()
