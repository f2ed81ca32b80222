import html
import json
import os
import re

import numpy as np
import pytest
import scipy.io
import xarray as xr
from matplotlib.image import imread

import laser_rc
from laser_rc import open_responses, simulate
from laser_rc.cli import main
from laser_rc.tasks import make_series
from tests.lab import SHORT, small_study


@pytest.fixture
def command(lab, monkeypatch, capsys):
    monkeypatch.chdir(lab.folder)

    def run(line):
        capsys.readouterr()
        try:
            main(line.split())
        except SystemExit:
            return "refused: " + capsys.readouterr().err
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize(
    "parameters", [{}, {"p_dc": 0.7, "gamma": 0.1}, {"detector": "integrate", "beta": 1e-4}]
)
def test_plan__counts_runs_and_foresees_the_store(lab, command, parameters):
    study = small_study(seeds=16, parameters=parameters)
    lab.write(study)
    plan = json.loads(command("plan study.yaml --json"))
    assert (plan["total"], plan["done"]) == (32, 0)
    assert not lab.results.exists()
    lab.compute(study)
    entries = [*lab.store.cubes.rglob("*"), *lab.store.scores.iterdir()]
    assert 0.5 < plan["bytes"] / sum(e.stat().st_size for e in entries if e.is_file()) < 2
    assert plan["files"] == len(entries)
    assert json.loads(command("status study.yaml --json --results results"))["done"] == 32
    assert "0 of 32" in command("status study.yaml --store elsewhere")


def test_status__hatches_the_missing_cells(lab, command):
    def grey_pixels():
        command("status study.yaml --draw")
        picture = imread(lab.results / "study/partial/map.png")[100:-320, 200:600]
        return (picture[..., :3] > 0.55).all(axis=-1).mean()

    lab.compute(small_study({"eta": [0, 0.2], "p_dc": [2, 3]}))
    complete = grey_pixels()
    lab.write(small_study({"eta": [0, 0.2], "p_dc": [2, 3, 4, 5]}))
    assert complete < 0.02 < 0.3 < grey_pixels()


def test_prune__shows_and_then_removes_only_what_no_study_uses(lab, command):
    lab.compute(small_study(), "kept")
    kept = lab.cubes()
    lab.compute(small_study({"eta": [0.1]}), "dropped")
    (unused,) = set(lab.cubes()) - set(kept)
    old, fresh = lab.store.unfinished / "old.npz", lab.store.unfinished / "fresh.npz"
    fresh.touch()
    old.touch()
    os.utime(old, (0, 0))
    lab.write(small_study({"eta": [0.2]}), "part")

    shown = command("prune part.yaml")
    assert unused.name in shown
    assert old.name in shown
    assert unused.exists()
    assert "refused" in command("prune part.yaml typo.yaml --yes")
    command("prune part.yaml --yes")
    assert lab.cubes() == kept
    assert list(lab.store.unfinished.iterdir()) == [fresh]


def test_export__writes_a_grid_or_a_run_that_can_be_simulated_again(lab, command):
    lab.compute(small_study({"nodes": [4, 8], "mask": ["uniform", "binary"]}))
    command("export study.yaml map all.zarr")
    exported = xr.open_zarr("all.zarr", consolidated=False).response
    xr.testing.assert_equal(exported, open_responses("study.yaml", "map"))

    assert "--at nodes=4" in command("export study.yaml map run.nc")
    for name in "run.nc", "run.mat":
        command(f"export study.yaml map {name} --at nodes=4 --at mask=binary --at seed=1")
    run = xr.load_dataset("run.nc")
    np.testing.assert_array_equal(
        run.response, simulate(run.input, mask=run.mask, delay=5e-10, seed=1)
    )
    np.testing.assert_array_equal(scipy.io.loadmat("run.mat")["response"], run.response)
    matlab = scipy.io.loadmat("run.mat", simplify_cells=True, mat_dtype=True)
    assert matlab["response"].dtype == float
    assert [type(matlab["parameters"][name]) for name in ("nodes", "seed", "train")] == [float] * 3
    for name in "run.nc", "run.mat":
        again = make_series("file", path=name, column="input", normalise=False, horizon=0, **SHORT)
        np.testing.assert_array_equal(again.input, run.input)
    assert "exists" in command("export study.yaml map all.zarr")


def test_plan_and_report__show_what_was_read(lab, command):
    rows = "".join(f"{row},{row * row % 17 + 0.5}\n" for row in range(301))
    (lab.folder / "scope.csv").write_text(f"My trace\ntime,volts\n{rows}")
    (lab.folder / "mask.txt").write_text("0.25 -0.5 1.0\n")
    task = {"kind": "file", "path": "scope.csv", "column": "volts"}
    lab.write(small_study(task=task, parameters={"mask": {"path": "mask.txt"}}))
    series, mask = (line for line in command("plan study.yaml").splitlines() if "read  " in line)
    assert re.search(r"scope.csv.*volts.*\b3\b.*303.*301.*0\.5.*2\.5", series), series
    assert re.search(r"mask.txt.*0\.25.*\b1\b", mask)
    laser_rc.run("study.yaml", report=True)
    page = html.unescape((lab.results / "study/report.html").read_text())
    assert all(line.removeprefix("read").strip() in page for line in (series, mask))


def test_init__never_overwrites(lab, command):
    lab.write("mine")
    assert "exists" in command("init")
    assert (lab.folder / "study.yaml").read_text() == "mine"
