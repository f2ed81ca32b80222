"""The package as pip installs it, away from the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import xarray as xr

from laser_rc import open_responses
from tests.lab import ROOT, small_study
from tests.pages import follow

pytestmark = pytest.mark.system

UV = Path(sys.executable).with_name("uv")


def call(*command, **options):
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE, **options).stdout


@pytest.mark.parametrize(("version", "source"), [("3.11", "git"), ("3.13", "wheel")])
def test_installed_package__runs_the_starter_study_and_shares_stores(
    lab, tmp_path, version, source
):
    python = os.environ.get(f"PYTHON_{version.replace('.', '_')}") or shutil.which(
        f"python{version}"
    )
    if not python or subprocess.run([python, "-V"], capture_output=True).returncode:
        pytest.skip(f"there is no Python {version}")
    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        call(UV, "build", "--quiet", "--python", sys.executable, "--out-dir", tmp_path, ROOT)
        (package,) = tmp_path.glob("*.whl")
    call(python, "-m", "venv", tmp_path / "env")
    call(tmp_path / "env/bin/pip", "install", "--quiet", package)

    def laser_rc(*arguments):
        return call(tmp_path / "env/bin/laser-rc", *arguments, cwd=lab.folder)

    laser_rc("init")
    laser_rc("run", "study.yaml")
    assert (lab.folder / "study.schema.json").exists()
    assert lab.map(sweep="prediction").nmse.min() < 0.3
    assert "simulate_shard" in laser_rc("run", "paper", "--", "--dry-run")
    assert not lab.work().batches

    lab.compute(small_study(), "ours")
    laser_rc("export", "ours.yaml", "map", "theirs.zarr")
    ours = open_responses(lab.folder / "ours.yaml", "map", results=lab.results)
    xr.testing.assert_equal(
        xr.open_zarr(lab.folder / "theirs.zarr", consolidated=False).response, ours
    )
    assert open_responses(lab.folder / "study.yaml", "memory", results=lab.results).max() > 100


def test_tutorial__runs_as_written_from_a_wheel(lab, tmp_path):
    call(UV, "build", "--quiet", "--wheel", "--python", sys.executable, "--out-dir", tmp_path, ROOT)
    python = tmp_path / "env/bin/python"
    call(UV, "venv", "--quiet", "--python", sys.executable, tmp_path / "env")
    call(
        UV,
        "pip",
        "install",
        "--quiet",
        "--compile-bytecode",
        "--python",
        python,
        *tmp_path.glob("*.whl"),
    )
    assert str(ROOT) not in call(python, "-c", "import laser_rc; print(laser_rc)", cwd=lab.folder)

    printed = follow("tutorial.md", lab.folder, python)
    assert "NMSE 0.0" in printed
    assert "tune: 992 of 992 runs done" in printed
    # What its text says of its results.
    first = lab.map("first", "size").mean("seed")
    beats_filter = first.nmse < first.linear_nmse
    assert beats_filter.sel(eta=0.3, beta=slice(1e-3)).all()
    assert not beats_filter.sel(eta=0).any()
    assert not beats_filter.sel(beta=1e-2).any()
    tuned = xr.load_dataset(lab.results / "tune/confirmed/best.nc").nmse.mean()
    assert tuned < first.nmse.sel(beta=1e-3).min() / 3
