"""Run studies as a user would, in a folder of their own."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import xarray as xr
import yaml

import laser_rc
from laser_rc.report.map_files import read_map
from laser_rc.store.folder import Store
from laser_rc.study.grids import Grids

ROOT = Path(__file__).parents[1]
PATIENCE = int(os.environ.get("PATIENCE", 240))
SHORT = {"warmup": 20, "train": 200, "test": 80}


def small_study(axes=None, task=None, sweep=None, **settings):
    return {
        "seeds": 2,
        "parameters": {"nodes": 8, "delay": 5e-10},
        "tasks": {"task": SHORT | (task or {"kind": "mackey-glass"})},
        "sweeps": {
            "map": {"task": "task", "axes": {"eta": [0, 0.2]} if axes is None else axes}
            | (sweep or {})
        },
    } | settings


def long_study(**settings):
    """Sixteen batches of dim runs, so that there is time to interrupt it."""
    dim = {"seeds": 32, "parameters": {"p_dc": 1, "eta": 0}}
    return small_study(
        {"nodes": list(range(4, 20))}, {"kind": "mackey-glass", "train": 2500}, **dim | settings
    )


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


class Lab:
    def __init__(self, folder):
        folder.mkdir()
        self.folder, self.results = folder, folder / "results"
        self.store = Store(self.results / "responses")
        self._started = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self._started:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def write(self, study, name="study"):
        path = self.folder / f"{name}.yaml"
        text = study if isinstance(study, str) else yaml.safe_dump(study, sort_keys=False)
        path.write_text(text, encoding="utf-8")
        return path

    def start(self, *arguments, **options):
        """Start `python -m` these arguments, in a process group of its own."""
        log = self.folder / f"output-{len(self._started)}.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                [sys.executable, "-m", *map(str, arguments)],
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
                **options,
            )
        process.log = log
        self._started.append(process)
        return process

    def finish(self, process, succeeds=True):
        process.wait(PATIENCE)
        output = process.log.read_text()
        assert (process.returncode == 0) == succeeds, output
        return output

    def start_snakemake(self, *arguments, study="study.yaml", cores=2, **options):
        common = ["snakemake", "--snakefile", ROOT / "Snakefile", "--configfile", study]
        return self.start(*common, *(["--cores", cores] if cores else []), *arguments, **options)

    def snakemake(self, *arguments, succeeds=True, **options):
        return self.finish(self.start_snakemake(*arguments, **options), succeeds)

    def command(self, *arguments, succeeds=True, **options):
        return self.finish(self.start("laser_rc", *arguments, **options), succeeds)

    def grids(self, name="study"):
        return Grids.read(self.folder / f"{name}.yaml")

    def work(self, name="study"):
        return self.grids(name).work(self.store)

    def shards(self, name="study"):
        return self.grids(name).shards(self.work(name))

    def compute(self, study, name="study", store=None):
        """The study's maps by sweep, without Snakemake's start-up."""
        tree = laser_rc.run(
            self.write(study, name), store=(store or self.store).path, progress=False
        )
        return {sweep: tree[sweep].to_dataset() for sweep in self.grids(name).sweeps}

    def map(self, study="study", sweep="map"):
        return read_map(self.results / study / "maps" / f"{sweep}.nc")

    def assert_map_is_right(self, study, name="study"):
        """It has the bits of the same study computed alone, in an empty store."""
        expected = self.compute(study, "check", Store(self.folder / f"check-{name}"))["map"]
        xr.testing.assert_identical(self.map(name), expected)
        assert expected.notnull().all().to_array().all()

    def cubes(self):
        return sorted(self.store.cubes.glob("*.zarr"))

    def stored_runs(self):
        """The key of every run in the store, as often as it was simulated."""
        roots = (json.loads((cube / "zarr.json").read_bytes()) for cube in self.cubes())
        return sorted(key for root in roots for key in root["attributes"]["keys"])

    def assert_nothing_was_repeated(self, runs):
        assert len(self.stored_runs()) == len(set(self.stored_runs())) == runs
