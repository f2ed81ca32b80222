import errno
import json
import os
import resource
import stat
import time

import numpy as np
import pytest
import xarray as xr

from laser_rc import open_responses
from laser_rc.store import folder
from laser_rc.store.cubes import read_runs, write_cube
from laser_rc.store.folder import Damaged
from laser_rc.store.index import SHARD_FILE, locate
from laser_rc.validation import InputError
from tests.damage import DAMAGE, flip_byte
from tests.lab import small_study


def add(lab, responses, counts=True):
    keys = [f"{run:032}" for run in range(len(responses))]
    runs = [{"seed": run, "eta": 0.2} for run in range(len(responses))]
    write_cube(lab.store, np.float32(responses), keys, runs, counts=counts)
    return lab.cubes()[0]


@pytest.mark.parametrize("highest", [0, 65534, 65535, 2**31, 0.37])
def test_cube__keeps_its_values_and_opens_in_plain_xarray(lab, highest):
    responses = np.float32(np.random.default_rng(0).integers(2, size=(3, 5, 4)) * highest)
    cube = add(lab, responses, counts=isinstance(highest, int))
    np.testing.assert_array_equal(read_runs(cube, [2, 0]), responses[[2, 0]])
    opened = xr.open_zarr(cube, consolidated=False)
    np.testing.assert_array_equal(opened.response.transpose("run", "sample", "node"), responses)
    assert opened.attrs["parameters"] == {"seed": [0, 1, 2]}
    assert len(list(cube.rglob("*"))) + 1 == 5


@pytest.mark.parametrize("count", [-1, 0.5, 2**32, np.nan, np.inf])
def test_cube__refuses_a_count_that_it_cannot_hold(lab, count):
    with pytest.raises(InputError, match="cannot hold"):
        add(lab, [[[3, count]]])
    assert not [*lab.cubes(), *lab.store.unfinished.iterdir()]


def test_store__works_where_folders_cannot_be_flushed(lab, monkeypatch):
    def flush_files_only(descriptor):
        if stat.S_ISDIR(os.fstat(descriptor).st_mode):
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(os, "fsync", flush_files_only)
    assert read_runs(add(lab, [[[3, 4]]]), [0]).tolist() == [[[3, 4]]]


@pytest.mark.parametrize("harm", DAMAGE.values(), ids=DAMAGE)
def test_damage__is_caught_by_a_listing_and_by_a_read(lab, harm):
    cube = add(lab, np.random.default_rng(0).integers(500, size=(3, 50, 4)))
    harm(cube)
    damage = []
    assert not locate(lab.store, {"0" * 32}, damage)
    assert [error.path for error in damage] == [cube]
    with pytest.raises(Damaged, match=cube.name):
        read_runs(cube, [0, 1, 2])


def rot(cube):
    """A flipped byte that no time stamp gives away."""
    before = (cube / SHARD_FILE).stat()
    flip_byte(cube / SHARD_FILE)
    os.utime(cube / SHARD_FILE, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_rot__is_caught_when_scoring_and_simulated_again(lab, capsys):
    before = lab.compute(small_study())["map"]
    (cube,) = lab.cubes()
    rot(cube)
    after = lab.compute(small_study({"eta": [0, 0.2], "horizon": [2, 1]}))["map"]
    assert f"{cube} is damaged" in capsys.readouterr().err
    np.testing.assert_array_equal(after.nmse.sel(horizon=1), before.nmse)
    lab.assert_nothing_was_repeated(4)


def test_rot__is_named_when_opened_and_mended_by_the_next_run(lab):
    lab.compute(small_study())
    rot(lab.cubes()[0])
    with pytest.raises(Damaged):
        open_responses(lab.folder / "study.yaml", "map", results=lab.results).compute()
    assert lab.work().summary()["done"] == 0


def test_passing_fault__never_costs_a_healthy_cube(lab, monkeypatch):
    def fail(*_, **__):
        raise RuntimeError("cannot schedule new futures after shutdown")

    lab.compute(small_study())
    monkeypatch.setattr("zarr.open_array", fail)
    with pytest.raises(RuntimeError):
        open_responses(lab.folder / "study.yaml", "map", results=lab.results).compute()
    assert lab.work().summary()["done"] == 4


def test_copied_store__is_still_whole(lab):
    lab.compute(small_study())
    os.utime(lab.cubes()[0] / SHARD_FILE, (time.time() + 9,) * 2)
    assert lab.work().summary()["done"] == 4


def test_damaged_scores__are_made_again_without_simulating(lab):
    before, cubes = lab.compute(small_study(baselines=[]))["map"], lab.cubes()
    flip_byte(next(lab.store.scores.iterdir()), "nmse".encode("utf-32-le"))
    assert lab.work().summary()["unscored"] == 4
    xr.testing.assert_equal(lab.compute(small_study(baselines=[]))["map"], before)
    assert lab.cubes() == cubes


def test_failed_write__leaves_nothing_behind(lab):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2_000_000, limits[1]))
    try:
        with pytest.raises(InputError, match="cannot write to the store"):
            add(lab, np.random.default_rng(0).integers(60_000, size=(4, 5000, 64)))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not [*lab.cubes(), *lab.store.unfinished.iterdir()]


def test_newer_format__is_refused_by_name(lab):
    lab.compute(small_study())
    (lab.store.path / "format.json").write_text(json.dumps({"format": 2}))
    assert f"{lab.store.path} has format 2" in lab.snakemake(succeeds=False)


def test_cube_that_cannot_be_flushed__fails_its_batch_and_leaves_no_score(lab, monkeypatch):
    def flush(path):
        if path.suffix == ".zarr":
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(folder, "_flush", flush)
    with pytest.raises(InputError, match="No space left"):
        lab.compute(small_study({}, baselines=[]))
    assert not [*lab.store.cubes.glob("*"), *lab.store.scores.glob("*")]
