"""Print the tables of docs/beyond.md from the results of `laser-rc run beyond`.

python -m benchmarks.beyond [results/beyond]
"""

import json
import sys
from pathlib import Path

from laser_rc.report.map_files import read_map

TASKS = {
    "narma10": "NARMA10, NMSE",
    "far_ahead": "Mackey-Glass 84 ahead, NMSE",
    "channel": "channel at 24 dB, symbol error rate",
    "memory": "memory capacity",
}
LASERS = {"": "paper's", "coherent_": "coherent"}


def row(*cells):
    print("| " + " | ".join(cells) + " |")


def head(*cells):
    row(*cells)
    print("|" + "---|" * len(cells))


def spread(values):
    """The mean, and its standard error over the fresh inputs."""
    each = values.mean("seed")
    error = each.std(ddof=1) / each.size**0.5
    return f"{float(each.mean()):.3g} ± {float(error):.1g}"


def energy(fresh):
    joules = float(fresh.pump_energy.mean())
    return f"{joules * 1e12:.2g} pJ" if joules >= 1e-12 else f"{joules * 1e15:.3g} fJ"


def main(folder):
    fresh = {path.stem: read_map(path) for path in (folder / "confirmed").glob("*.nc")}
    head(
        "Task",
        *("Paper's laser", "Coherent laser", "64 taps", "Echo state network"),
        "Pump energy per sample: paper's, coherent",
    )
    for task, title in TASKS.items():
        maps = [fresh[prefix + task] for prefix in LASERS]
        measure = maps[0].attrs["measure"]
        baselines = [spread(maps[0][f"{name}_{measure}"]) for name in ("linear", "esn")]
        lasers = [spread(each[measure]) for each in maps]
        row(title, *lasers, *baselines, ", ".join(map(energy, maps)))

    print()
    head("On NARMA10", "NMSE", "Share of the taps' error", "Slots clipped", "Winner")
    names = {"narma10": "paper's laser", "coherent_narma10": "coherent", "no_laser": "no laser"}
    for name, title in names.items():
        found, trials = fresh[name], read_map(folder / "searches" / f"{name}.nc")
        winner = json.loads(found.attrs["winner"])
        values = (f"`{k}` {winner[k]:.3g}" for k in trials.searched.split() if k != "mask")
        share = float(found.nmse.mean() / found.linear_nmse.mean())
        clipped = float(found.clipped_share.mean())
        row(title, spread(found.nmse), f"{share:.2f}", f"{clipped:.0%}", ", ".join(values))

    print()
    exact = read_map(folder / "maps" / "exact.nc").nmse.mean("seed")
    head("The paper's winner, NMSE", *(f"input {seed}" for seed in exact.input_seed.values))
    for engine in exact.engine.values:
        row(f"`engine: {engine}`", *(f"{value:.4f}" for value in exact.sel(engine=engine).values))


if __name__ == "__main__":
    main(Path(*sys.argv[1:2] or ["results/beyond"]))
