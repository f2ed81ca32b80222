import json
import os
import signal

import pytest
import xarray as xr

from laser_rc.report.map_files import read_map
from tests.lab import wait_until
from tests.search.studies import assert_same_path, generation_files, run, search_study, trials
from tests.workflow.test_dask_cluster import start_cluster

pytestmark = pytest.mark.system


def found(lab):
    return read_map(lab.results / "study/searches/best.nc")


def test_killed_search__is_finished_by_the_same_command_on_another_blas(lab):
    study = search_study(settings={"parameters": {"nodes": 40}}, runs=1600, population=16)
    lab.write(study)
    planned = json.loads(lab.command("plan", "study.yaml", "--json"))
    assert (planned["total"], planned["searches"]["best"]["generations"]) == (1604, 99)
    process = lab.start("laser_rc", "run", "study.yaml")
    wait_until(lambda: len(generation_files(lab.store)) >= 3)
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    saved = generation_files(lab.store)
    assert f"best: {len(saved)} of 99 generations" in lab.command("status", "study.yaml", "--draw")
    assert (lab.results / "study/partial/best.png").exists()

    output = lab.command("run", "study.yaml", env=os.environ | {"OPENBLAS_CORETYPE": "Nehalem"})
    assert "best, the winner afresh: NMSE" in output
    assert saved.items() < generation_files(lab.store).items()
    assert_same_path(found(lab), trials(run(study, lab.folder / "whole")))

    lab.command("export", "study.yaml", "best", "run.nc", "--at=input_seed=1000", "--at=seed=0")
    mask = xr.load_dataset(lab.folder / "run.nc").mask
    assert mask.values.tolist() == json.loads(found(lab).winner)["mask"]


def test_plain_snakemake__runs_legs_in_turn_and_restores_a_lost_winner(lab):
    around = {"task": "task", "winner": "best", "axes": {"eta": [0, 0.1]}, "confirm": 2}
    study = search_study(settings={"shard_minutes": 1e-3, "sweeps": {"map": around}})
    lab.write(study)
    assert lab.snakemake().count("rule advance_search") > 1
    expected = run(study, lab.folder / "python")
    xr.testing.assert_equal(found(lab), trials(expected))
    xr.testing.assert_equal(lab.map(), expected["map"].to_dataset())
    assert "Nothing to be done" in lab.snakemake()

    runs = lab.stored_runs()
    for cube in lab.cubes():
        lab.store.discard(cube)
    lab.snakemake()
    assert lab.stored_runs() == runs


def test_dask_cluster__gives_the_local_winner(lab):
    address, _ = start_cluster(lab, workers=1)
    there = run(search_study(), lab.store.path, scheduler=address)
    xr.testing.assert_equal(there, run(search_study(), lab.folder / "local"))
