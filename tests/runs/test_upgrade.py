"""A store that release 0.1.0 wrote, with the maps that it gave."""

import json
import shutil

import numpy as np
import pytest

from laser_rc import open_responses
from laser_rc.validation import InputError
from tests.lab import ROOT, small_study

FIRST_RELEASE = ROOT / "tests/data/first-release"
OLD_MAPS = json.loads((FIRST_RELEASE / "maps.json").read_text())


@pytest.fixture
def old(lab):
    shutil.copytree(FIRST_RELEASE / "responses", lab.store.path)
    for study in FIRST_RELEASE.glob("*.yaml"):
        shutil.copy(study, lab.folder)
    return lab


def upgrade(lab, name):
    """How many runs were simulated, and each sweep's main quantity."""
    simulated = lab.work(name).unsimulated
    maps = lab.compute((lab.folder / f"{name}.yaml").read_text(), name)
    assert not lab.work(name).batches
    return simulated, {sweep: m[m.attrs["measure"]].values for sweep, m in maps.items()}


def test_healthy_runs__keep_their_numbers_and_only_the_bandwidth_is_simulated(old):
    stored = len(old.stored_runs())
    simulated, maps = upgrade(old, "kept")
    assert simulated == len(old.stored_runs()) - stored == 2
    for sweep in maps.keys() - {"bandwidth", "g2"}:
        np.testing.assert_allclose(maps[sweep], OLD_MAPS["kept"][sweep], atol=1e-8)
    assert not np.isin(maps["bandwidth"], OLD_MAPS["kept"]["bandwidth"]).any()
    np.testing.assert_array_equal(maps["g2"][0], OLD_MAPS["kept"]["g2"][0])
    np.testing.assert_allclose(maps["g2"][1], maps["g2"][0], atol=0.01)  # noise added 0.02


def test_scores__are_the_same_when_made_again_from_old_cubes(old):
    shutil.rmtree(old.store.scores)
    _, maps = upgrade(old, "kept")
    for sweep in maps.keys() - {"bandwidth", "g2"}:
        np.testing.assert_allclose(maps[sweep], OLD_MAPS["kept"][sweep], rtol=1e-5, atol=1e-6)


def test_run_with_a_negative_count__is_found_and_made_again(old):
    assert OLD_MAPS["dark"]["dark"][1] < 0 < 10_000 < OLD_MAPS["dark"]["rescored"][1]
    with pytest.raises(InputError, match="wrong counts"):
        open_responses(old.folder / "dark.yaml", "dark", store=old.store.path)
    simulated, maps = upgrade(old, "dark")
    assert simulated == 1
    assert not maps["dark"].any()
    assert not maps["rescored"].any()
    assert not open_responses(old.folder / "dark.yaml", "dark", store=old.store.path).any()


def test_scores_without_responses__are_kept_unless_the_laser_was_dark(old):
    assert any(OLD_MAPS["light"]["dark"])  # light from a laser with no pump
    simulated, maps = upgrade(old, "light")
    assert simulated == 4
    assert not maps["dark"].any()
    np.testing.assert_array_equal(maps["nmse"], OLD_MAPS["light"]["nmse"])


def test_capacity_that_was_scaled_back__is_scored_again(lab):
    study = small_study({}, {"kind": "memory", "max_lag": 4}, {"measure": "capacity"}, baselines=[])
    measured = lab.compute(study)["map"].capacity.values
    (path,) = lab.store.scores.iterdir()
    with np.load(path) as file:
        arrays = {name: file[name] for name in file if name != "release"}
    arrays["values"][0] = 8
    np.savez(path, **arrays)
    assert lab.work().summary()["unscored"] == 1
    np.testing.assert_array_equal(lab.compute(study)["map"].capacity, measured)
