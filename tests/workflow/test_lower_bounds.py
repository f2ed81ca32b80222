"""The oldest libraries that pyproject.toml allows."""

import json
import shutil
import sys
import tomllib

import pytest
import scipy.io
import xarray as xr
from packaging.requirements import Requirement
from packaging.version import Version

from laser_rc import open_responses
from tests.lab import ROOT, small_study
from tests.workflow.test_installed import UV, call

pytestmark = pytest.mark.system


def test_lowest_versions__run_a_study_to_its_report_and_exports(lab, tmp_path):
    python = sys.executable if sys.version_info[:2] == (3, 11) else shutil.which("python3.11")
    if not python:
        pytest.skip("there is no Python 3.11")
    env, project = tmp_path / "env", ROOT / "pyproject.toml"
    call(UV, "venv", "--quiet", "--python", python, env)
    install = (UV, "pip", "install", "--quiet", "--compile-bytecode", "--python", env)
    call(*install, "--resolution", "lowest-direct", "--requirement", project)
    call(*install, "--no-deps", ROOT)

    listed = json.loads(call(UV, "pip", "list", "--quiet", "--python", env, "--format", "json"))
    installed = {each["name"]: Version(each["version"]) for each in listed}
    for needed in map(Requirement, tomllib.loads(project.read_text())["project"]["dependencies"]):
        (bound,) = (each.version for each in needed.specifier if each.operator == ">=")
        assert installed[needed.name] == Version(bound), f"{needed} names no version that installs"

    def laser_rc(*arguments):
        return call(env / "bin/laser-rc", *arguments, cwd=lab.folder)

    claim = {"figure": 1, "text": "", "sweep": "map", "kind": "below", "paper": 9}
    axes = {"nodes": [4, 8], "mask": ["uniform", "binary"]}
    study = small_study(axes, sweep={"confirm": 2}, claims=[claim])
    study["tasks"]["memory"] = study["tasks"]["task"] | {"kind": "memory"}
    study["sweeps"]["curve"] = {"task": "memory", "axes": {"eta": [0, 0.2]}}
    lab.write(study)
    laser_rc("run", "study.yaml")
    assert "1 reproduced" in (lab.results / "study/report.html").read_text()
    assert lab.map().nmse.notnull().all()
    assert not lab.work().batches

    laser_rc("export", "study.yaml", "map", "all.zarr")
    ours = open_responses(lab.folder / "study.yaml", "map", results=lab.results)
    theirs = xr.open_zarr(lab.folder / "all.zarr", consolidated=False).response
    xr.testing.assert_equal(theirs, ours)
    for name in "run.nc", "run.mat":
        cell = ("--at", "nodes=8", "--at", "mask=binary", "--at", "seed=1")
        laser_rc("export", "study.yaml", "map", name, *cell)
    run = ours.sel(nodes=8, mask="binary", seed=1).values
    assert (xr.load_dataset(lab.folder / "run.nc").response.values == run).all()
    assert (scipy.io.loadmat(lab.folder / "run.mat")["response"] == run).all()
