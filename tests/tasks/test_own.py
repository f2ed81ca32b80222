import shutil

import numpy as np
import pytest
import xarray as xr

from laser_rc.jobs.plan import Plan
from laser_rc.study.grids import Grids
from laser_rc.validation import InputError
from tests.lab import ROOT, SHORT, small_study
from tests.tasks.running import one_map
from tests.test_docs import blocks

MINE = """
import numpy as np

def walk():
    open("calls", "a").write("x")
    return np.random.default_rng(0).normal(size=310).cumsum()

def takes():
    return [[i, i % 2, 1.0] for i in range(20)], [i % 2 for i in range(20)]

def broken():
    return {}["a"]

def misspelt():
    return {"input": [1.0], "targets": [1.0]}

def nothing():
    pass
"""
WALK = np.random.default_rng(0).normal(size=310).cumsum()


def test_function__is_called_once_and_jobs_need_only_the_plan(lab):
    (lab.folder / "mine.py").write_text(MINE)
    study = small_study({"horizon": [1, 2, 3]}, {"kind": "series", "function": "mine.py:walk"})
    study["tasks"]["takes"] = {"kind": "sequences", "function": "mine.py:takes"}
    study["tasks"]["inline"] = SHORT | {"kind": "series", "input": WALK.tolist()}
    study["sweeps"] |= {name: {"task": name} for name in ("takes", "inline")}
    grids, plan = Grids.read(lab.write(study)), Plan(lab.folder / "plan")
    keys = [trial.score_key() for trial in grids.trials]
    plan.freeze(grids, lab.store)
    (lab.folder / "mine.py").unlink()
    thawed, _ = plan.thaw()
    assert [trial.score_key() for trial in thawed.trials] == keys
    assert thawed.readings() == grids.readings()
    assert (lab.folder / "calls").read_text() == "x"


def test_arrays_a_function_and_a_file__give_the_same_map(tmp_path):
    (tmp_path / "mine.py").write_text(MINE)
    np.save(tmp_path / "walk.npy", WALK)
    expected = one_map(tmp_path, SHORT | {"kind": "file", "path": tmp_path / "walk.npy"})
    for source in {"input": WALK}, {"function": f"{tmp_path}/mine.py:walk"}:
        xr.testing.assert_equal(one_map(tmp_path, SHORT | {"kind": "series"} | source), expected)


def test_written_study__names_arrays_and_says_that_it_lacks_them(tmp_path):
    task = SHORT | {"kind": "series", "input": np.c_[WALK, WALK[::-1]]}
    one_map(tmp_path, task, measure="forecast", report=True)
    assert "arrays: input column 2, rows 1 to 310" in (tmp_path / "study/report.html").read_text()
    with pytest.raises(InputError, match="input: a written study does not hold this array"):
        Grids.read(tmp_path / "study/study.yaml")


@pytest.mark.parametrize(
    ("task", "words"),
    [
        ({}, "give `function: FILE:NAME`, or `input`"),
        ({"function": "mine.py:walk", "input": WALK}, "not both"),
        ({"function": "mine.py"}, "give FILE:NAME"),
        ({"function": "mine.py:walks"}, "did you mean 'walk'"),
        ({"function": "mine.py:broken"}, r"mine.py, line 12 .*KeyError"),
        ({"function": "mine.py:misspelt"}, "did you mean 'target'"),
        ({"function": "mine.py:nothing"}, "returns no `input`"),
        ({"input": WALK[:50]}, "too few rows"),
        ({"input": WALK, "target": WALK[1:]}, "310 samples but target has 309"),
        ({"input": WALK + 1j}, "input: give an array of real numbers"),
        ({"input": np.ma.masked_equal(WALK, WALK[7])}, "index 7 is not a finite"),
        ({"input": np.ones((3, 7000))}, r"give shape \(samples,\)"),
    ],
)
def test_own_series__that_cannot_be_scored_is_refused(tmp_path, monkeypatch, task, words):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(MINE)
    with pytest.raises(InputError, match=words):
        one_map(tmp_path, SHORT | {"kind": "series"} | task)


def test_page_on_tasks__runs_as_written(lab, monkeypatch):
    monkeypatch.chdir(lab.folder)
    shutil.copy(ROOT / "config/examples/trace.csv", lab.folder)
    mine, *others = blocks("tasks.md", "python")
    (lab.folder / "mine.py").write_text(mine)
    exec("\n".join([mine, *others]), names := {})
    assert names["maps"]["fit"]["nmse"].max() < 1
    for study in blocks("tasks.md", "yaml"):
        for found in lab.compute(study).values():
            assert np.isfinite(found[found.attrs["measure"]]).all()


@pytest.mark.system
@pytest.mark.parametrize("name", ["closed-loop", "santa-fe"])
def test_example__runs_and_its_written_study_names_the_same_runs(lab, name):
    lab.command("run", ROOT / f"config/examples/tasks/{name}.yaml")
    shutil.copy(lab.results / name / "study.yaml", lab.folder)
    assert not lab.work().batches
    for sweep in lab.grids().sweeps:
        found = lab.map(name, sweep)
        assert np.isfinite(found[found.attrs["measure"]]).all()
