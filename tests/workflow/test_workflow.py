import csv
import shutil
import subprocess
import sys
import time
from contextlib import suppress

import numpy as np
import psutil
import pytest
import xarray as xr
import yaml

from laser_rc.report.map_files import read_map
from laser_rc.study.grids import Grids
from laser_rc.study.prune import find_unused
from laser_rc.study.selection import best_cell
from tests.damage import DAMAGE
from tests.lab import ROOT, long_study, small_study, wait_until


def test_life_of_a_study__simulates_each_run_once(lab):
    lab.write(small_study())
    assert "left" in lab.snakemake()
    first = lab.map()
    assert "Nothing to be done" in lab.snakemake()

    lab.write(small_study({"eta": [0, 0.1, 0.2]}, seeds=3))
    lab.snakemake(cores=1)
    xr.testing.assert_equal(lab.map().sel(eta=[0, 0.2], seed=[0, 1]), first)

    shutil.rmtree(lab.folder / ".snakemake")
    claim = {"figure": 1, "text": "", "sweep": "map", "kind": "below", "paper": 1}
    lab.write(
        small_study(
            readout={"ridge": 1e3}, claims=[claim], figures={"own": {"panels": [{"sweep": "map"}]}}
        )
    )
    lab.snakemake()
    assert (lab.map().chosen_ridge == 1e3).all()
    assert (lab.results / "study/figures/own.pdf").read_bytes().startswith(b"%PDF")

    lab.write(small_study())
    lab.snakemake()
    xr.testing.assert_equal(lab.map(), first)

    assert not (lab.results / "study/claims.csv").exists()
    assert {path.stem for path in lab.results.glob("study/figures/*")} == {"map"}

    shutil.rmtree(lab.results / "study")
    lab.snakemake()
    xr.testing.assert_equal(lab.map(), first)
    lab.assert_nothing_was_repeated(9)

    lab.snakemake("--report", "workflow.html")
    assert "map.png" in (lab.folder / "workflow.html").read_text()


@pytest.mark.slow
def test_harmed_store__is_named_and_made_whole_again(lab):
    study = small_study({"nodes": list(range(2, 4 + len(DAMAGE)))})
    lab.write(study)
    lab.snakemake()
    runs = lab.stored_runs()
    untouched, deleted, *harmed = lab.cubes()
    shutil.rmtree(deleted)
    for cube, harm in zip(harmed, DAMAGE.values(), strict=True):
        harm(cube)
    output = lab.snakemake()
    assert all(f"{cube} is damaged" in output for cube in harmed)
    assert untouched in lab.cubes()
    assert lab.stored_runs() == runs

    shutil.rmtree(lab.store.path)
    lab.snakemake()
    assert lab.stored_runs() == runs
    lab.assert_map_is_right(study)


@pytest.mark.slow
def test_overlapping_studies__run_at_once_on_one_store_and_open_no_port(lab):
    studies = {"a": small_study({"nodes": [4, 5, 6, 7]}), "b": small_study({"nodes": [6, 7, 8]})}
    running = [lab.start_snakemake(study=lab.write(studies[name], name)) for name in studies]
    sockets, looks = [], 0
    while any(process.poll() is None for process in running):
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                sockets += process.net_connections("inet")
                looks += "simulate_shard" in process.cmdline()
        time.sleep(0.1)
    for process, name in zip(running, studies, strict=True):
        lab.finish(process)
        lab.assert_map_is_right(studies[name], name)
    assert looks
    assert not sockets


@pytest.mark.slow
def test_editing_the_study_and_its_data__changes_nothing_in_flight(lab):
    study = long_study(seeds=2, shard_minutes=0.003, shard_cores=2)
    study["tasks"]["task"] |= {"kind": "file", "path": "data.txt"}
    series = np.sin(np.arange(3000.0))
    np.savetxt(lab.folder / "data.txt", series)
    lab.write(study)
    assert len(lab.shards()) > 1
    process = lab.start_snakemake()
    wait_until(lambda: list(lab.results.glob("study/.plans/*/needs.json")))
    lab.write("broken: [")
    (lab.folder / "data.txt").unlink()
    lab.finish(process)
    np.savetxt(lab.folder / "data.txt", series)
    lab.assert_map_is_right(study)


@pytest.mark.parametrize(
    ("study", "arguments", "words"),
    [
        (small_study(parameters={"bta": 0.1}), [], "did you mean 'beta'"),
        (small_study({"eta": [1.5]}), [], "eta: must be less than 1"),
        (small_study({"eta": []}), [], "the axis is empty"),
        (small_study(), ["--config", "seeds=3"], "unknown key 'seeds'"),
        (small_study(), ["--config", "results=$(touch x)"], "has '$' in it"),
        (
            small_study(
                task={"kind": "memory", "train": 10**6}, seeds=30_000, parameters={"nodes": 200}
            ),
            [],
            "is free",
        ),
    ],
)
def test_bad_study__stops_before_any_job_with_one_message(lab, study, arguments, words):
    lab.write(study)
    output = lab.snakemake(*arguments, succeeds=False)
    assert words in output
    assert output.count("laser-rc: ") == 1
    assert "Traceback" not in output
    assert not lab.results.exists()


def test_users_text__stays_text_everywhere(lab):
    columns = ["=cmd|' /C calc'!A0", '<b>$(touch x) "../v$']
    with (lab.folder / "data.csv").open("w", newline="") as file:
        csv.writer(file).writerows([columns, *np.random.default_rng(0).random((301, 2))])
    study = small_study({"column": columns}, {"kind": "file", "path": "data.csv"}, notes="<script>")
    study["sweeps"] = {"my sweep": study["sweeps"]["map"] | {"confirm": 2}}
    study["claims"] = [
        {"figure": "@1", "text": "=1+1 <i>", "sweep": "my sweep", "kind": "below", "paper": 99}
    ]
    study["figures"] = {"f": {"panels": [{"sweep": "my sweep", "title": r"$\broken$"}]}}
    lab.write(study, "my study")
    lab.command("run", "my study.yaml", "--results", "007", "--store", "scratch space")

    folder = lab.folder / "007" / "my study"
    assert read_map(folder / "maps/my sweep.nc").column.values.tolist() == columns
    for table in folder.rglob("*.csv"):
        cells = [cell for row in csv.reader(table.read_text().splitlines()) for cell in row]
        assert not any(cell.startswith(("=", "@")) for cell in cells)
    page = (folder / "report.html").read_text()
    assert not any(tag in page for tag in ("<script>", "<i>", "<b>$"))
    assert "&lt;script&gt;" in page
    assert not list(lab.folder.rglob("x"))
    assert (lab.folder / "scratch space/cubes").is_dir()


@pytest.mark.parametrize(
    "path",
    [ROOT / "config/quick.yaml", *sorted((ROOT / "config/examples").glob("*.yaml"))],
    ids=lambda p: p.stem,
)
@pytest.mark.slow
def test_example__runs_and_its_resolved_study_names_the_same_runs(lab, path):
    lab.snakemake(study=path)
    folder, study = lab.results / path.stem, Grids.read(path).study
    for name, sweep in study.sweeps.items():
        found = lab.map(path.stem, name)
        assert np.isfinite(found[found.attrs["measure"]]).all()
        assert (folder / "figures" / f"{name}.png").read_bytes().startswith(b"\x89PNG")
        if sweep.confirm:
            confirmed = read_map(folder / "confirmed" / f"{name}.nc")
            assert best_cell(confirmed) == best_cell(found) | {"input_seed": 1000}
            assert confirmed.seed.values.tolist() == [2, 3, 4, 5]
    shutil.copy(folder / "study.yaml", lab.folder)
    assert not lab.work().batches
    assert not find_unused([Grids.read(path)], lab.store)
    assert "numba" in yaml.safe_load((folder / "study.yaml").read_bytes())["versions"]


@pytest.mark.slow
def test_paper__on_short_series_draws_every_figure_and_judges_every_claim(lab):
    text = (ROOT / "config/paper.yaml").read_text().replace("seeds: 4", "seeds: 2")
    text = text.replace("&many 28", "&many 2")
    lab.write(text.replace("{kind: ", "{train: 120, test: 100, kind: "))
    lab.snakemake()
    assert all((lab.results / f"paper/figures/fig{n}.pdf").exists() for n in range(2, 10))
    with (lab.results / "paper/claims.csv").open() as file:
        claims = list(csv.DictReader(file))
    assert {claim["figure"][0] for claim in claims} == set("23456789")
    assert all(np.isfinite(float(claim["ours"])) for claim in claims)


@pytest.mark.slow
def test_many_cores__are_shared_among_processes(lab):
    lab.write(study := long_study())
    many = "import os, runpy; os.sched_getaffinity = lambda _: range(12); "
    many += "runpy.run_module('snakemake', run_name='__main__')"
    arguments = "--snakefile", ROOT / "Snakefile", "--configfile", "study.yaml", "--cores", "12"
    command = [sys.executable, "-c", many, *arguments]
    output = subprocess.run(command, cwd=lab.folder, capture_output=True, text=True, check=True)
    assert "in 3 jobs" in output.stderr
    assert output.stderr.count("threads: 4") == 3
    lab.assert_map_is_right(study)
