"""Forecasts and sequences in searches, on a recording, and on a user's own equations."""

import json

import numpy as np
import pytest

import laser_rc
from laser_rc.tasks import make_series
from laser_rc.validation import InputError
from tests.lab import ROOT, SHORT
from tests.recorded import bench
from tests.tasks.running import one_map
from tests.tasks.test_closed_loop import TONES
from tests.tasks.test_sequences import corners


def searched(tmp_path, task, **search):
    over = {"input_scaling": {"low": 0.01, "high": 2, "scale": "log"}}
    study = {
        "seeds": 1,
        "baselines": ["linear"],
        "parameters": {"model": "esn", "nodes": 8},
        "tasks": {"task": task},
        "searches": {"best": {"task": "task", "over": over, "runs": 48, "confirm": 2} | search},
    }
    tree = laser_rc.run(study, results=tmp_path, progress=False, cores=1)
    return json.loads(tree["searches/best"].attrs["winner"]), tree["confirmed/best"]


def test_search_of_a_closed_loop__is_not_steered_by_test_samples(tmp_path):
    task = SHORT | {"kind": "series", "forecasts": 2}
    (one, fresh), (other, changed) = (
        searched(tmp_path, task | {"input": u}, measure="valid_time")
        for u in (TONES, np.r_[TONES[:221], 0.9 * TONES[:80]])
    )
    assert one == other
    assert (fresh["valid_time"] != changed["valid_time"]).all()


def test_search_of_sequences__is_not_steered_by_test_labels(tmp_path):
    test = corners(30)
    (one, fresh), (other, changed) = (
        searched(tmp_path, corners(30) | {"test_sequences": test["sequences"], "test_labels": each})
        for each in (test["labels"], np.roll(test["labels"], 10))
    )
    assert one == other
    assert (fresh["accuracy"].min(), changed["accuracy"].max()) == (1, 0)
    assert (fresh["confusion"].sum(["label", "guess"]) == 30).all()


@pytest.mark.system
def test_recording__classifies_sequences_but_closes_no_loop(tmp_path):
    task = corners(150)
    u = make_series(**task).input
    responses = laser_rc.simulate(u, eta=0.5, threads=1, **bench.SLOTS).values
    np.save(tmp_path / "scope.npy", bench.scope(responses))
    np.save(tmp_path / "states.npy", responses)
    recorded = bench.SLOTS | {"model": "recorded", "path": tmp_path / "states.npy"}
    trace = recorded | {"path": tmp_path / "scope.npy", "sample_rate": bench.RATE}
    of_states, of_trace = (one_map(tmp_path, task, each).accuracy for each in (recorded, trace))
    assert of_states > 0.9
    assert abs(of_trace - of_states) < 0.15 * of_states
    with pytest.raises(InputError, match="needs a model that is simulated"):
        one_map(tmp_path, SHORT | {"kind": "lorenz"}, trace, measure="valid_time")


@pytest.mark.system
def test_own_equations__forecast_and_classify(tmp_path):
    model = {"model": {"python": f"{ROOT}/config/examples/quantum_dot.py:quantum_dot"}, "nodes": 16}
    assert one_map(tmp_path, corners(60), model).accuracy > 0.8
    task = SHORT | {"kind": "series", "input": TONES}
    found = one_map(tmp_path, task, model, measure="forecast").squeeze()
    assert found.forecast.std() > 0
    assert found.valid_time > 0
