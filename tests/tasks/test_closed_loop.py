import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import xarray as xr

import laser_rc
from laser_rc.api.points import Points
from laser_rc.arrays import Extent
from laser_rc.kernels.feedback import sample_by_sample
from laser_rc.measures import MEASURES
from laser_rc.measures.forecasting import Attempt, make_loop
from laser_rc.models import MODELS
from laser_rc.readout.detector import detect
from laser_rc.readout.options import Readout
from laser_rc.runs.evaluate import Workers, evaluate
from laser_rc.runs.threads import finish
from laser_rc.runs.trial import Scoring, Setup, Trial
from laser_rc.runs.work import Work
from laser_rc.tasks import KINDS
from laser_rc.validation import InputError
from tests.lab import ROOT, SHORT
from tests.tasks.running import one_map
from tests.toys.quadratic import Quadratic

SLOW = pytest.mark.system
TWO_DELAYS = {"python": f"{ROOT}/config/examples/two_lasers.py:two_lasers"}
LASER = {"nodes": 8, "delay": 5e-10}
LORENZ = SHORT | {"kind": "lorenz", "forecasts": 2}
TONES = np.sin(0.3 * np.arange(301)) + 0.5 * np.sin(0.71 * np.arange(301))


def test_quadratic_features__follow_lorenz_for_several_lyapunov_times(lab):
    data = KINDS["lorenz"](warmup=2, train=3000, test=2000, forecast_length=500, forecasts=4)
    scoring = Scoring.of(data.data(Path()), MEASURES["valid_time"], Readout())
    ((_, score),) = evaluate(
        Work([Trial(Setup.of(Quadratic(), scoring), 0)], lab.store), Workers(1)
    )
    assert score["valid_time"] > 3
    assert score["valid_time"] == pytest.approx(score["valid_samples"] * 0.02 * 0.906)


def test_taps__continue_two_tones_to_the_end(tmp_path):
    task = SHORT | {"kind": "series", "input": TONES, "lyapunov_time": 4, "normalise": False}
    found = one_map(tmp_path, task, measure="forecast", baselines=["linear"]).squeeze()
    np.testing.assert_allclose(found.truth, TONES[221:241], atol=1e-6)
    np.testing.assert_allclose(found.forecast, found.truth, atol=1e-3)
    assert found.valid_time == found.linear_valid_time == found.longest_valid_time == 5
    assert (found.valid_samples, found.unbroken_share) == (20, 1)


def test_forecast__knows_nothing_after_its_start_and_validation_nothing_of_the_test(tmp_path):
    changed = np.r_[TONES[:221], 0.9 * TONES[:80]]
    first, second = (
        one_map(tmp_path, SHORT | {"kind": "series", "input": u}, LASER, measure="forecast")
        for u in (TONES, changed)
    )
    np.testing.assert_array_equal(first.forecast, second.forecast)
    assert first.validation_valid_time == second.validation_valid_time
    assert first.valid_time != second.valid_time


def test_feedback__is_clipped_to_the_peak_of_the_series(tmp_path):
    growing = np.minimum(1.02 ** np.arange(301), 1.02**230) * (-1) ** np.arange(301)
    task = SHORT | {"kind": "series", "input": growing, "normalise": False, "forecasts": 1}
    found = one_map(tmp_path, task, {"model": "taps", "nodes": 1}, measure="forecast").squeeze()
    np.testing.assert_allclose(found.forecast, growing[221:241], rtol=1e-4)
    assert found.clipped_feedback == pytest.approx(0.5, abs=0.051)


def test_scores__are_the_same_in_any_batch_and_from_stored_responses(tmp_path):
    readout = {"efficiency": 0.5, "noise": 1, "adc_bits": 8}
    options = {"measure": "forecast", "readout": readout, "seeds": 2}
    together = one_map(tmp_path / "a", LORENZ, LASER, axes={"eta": [0, 0.3, 0.6]}, **options)
    one_map(tmp_path / "b", LORENZ, LASER, axes={"eta": [0.3]}, seeds=2)
    alone = one_map(tmp_path / "b", LORENZ, LASER, axes={"eta": [0.3]}, **options)
    xr.testing.assert_equal(together.sel(eta=[0.3]), alone)


def looped(reservoirs, u, weights):
    """Each reservoir's inputs, in a loop that is closed at the last sample of `u`."""
    attempts = [
        Attempt(r, weights[: r.nodes], np.full(u.shape[1], -0.1), (0, 0), len(u) - 1, 0.5)
        for r in reservoirs
    ]
    model, loop = type(reservoirs[0]), make_loop(attempts, u, Readout(), 6)
    state = model.start(reservoirs, [Extent.of(u)._replace(peak=0.5 * u.shape[1])] * len(attempts))
    responses = [np.empty((len(u) - 1, r.nodes), np.float32) for r in reservoirs]
    finish(model.advance(state, [u[:-1]] * len(attempts), responses))
    finish(model.close_loop(state, loop))
    return loop.inputs


@pytest.mark.parametrize(
    ("fixed", "varied", "scale"),
    [
        ({}, {"eta": (0, 0.7), "delay": (2e-10, 2e-9), "p_dc": (1.5, 3)}, 3e-4),
        pytest.param({"engine": "exact", "beta": 0.5, "delay": 1e-10}, {}, 0.02, marks=SLOW),
        ({"bandwidth": 1e10, "delay": 5e-10}, {"eta": (0, 0.5)}, 3e-4),
        pytest.param({"model": "coherent"}, {"delay": (2e-10, 5e-10)}, 1e-5, marks=SLOW),
        pytest.param({"model": TWO_DELAYS}, {"delay": (2e-10, 5e-10)}, 3e-4, marks=SLOW),
        ({"model": "esn", "nodes": 7}, {"leak_rate": (0.1, 1)}, 0.5),
        ({"model": "taps"}, {}, 0.5),
    ],
    ids=["fast", "exact", "filtered", "coherent", "own", "esn", "taps"],
)
def test_closed_loop__is_what_the_open_loop_makes_of_its_inputs(fixed, varied, scale):
    rng = np.random.default_rng(0)
    points = [
        {"nodes": int(rng.integers(1, 10)), "seed": seed}
        | {name: rng.uniform(*bounds) for name, bounds in varied.items()}
        | fixed
        for seed in range(37)
    ]
    u, weights = rng.uniform(-0.5, 0.5, (4, 2)), rng.normal(0, scale, (9, 2))
    inputs = looped(Points(points, {}, 2).reservoirs, u, weights)
    assert np.mean(np.abs(inputs) < 0.5) > 0.3
    for point, own in zip(points, inputs, strict=True):
        responses = laser_rc.simulate(np.r_[u[:-1], own[:-1]], input_peak=0.5, **point).values
        outputs = responses[3:] @ weights[: point["nodes"]] - 0.1
        np.testing.assert_allclose(own[1:], outputs.clip(-0.5, 0.5), atol=1e-12)


@pytest.mark.parametrize(
    ("count", "options"),
    [
        (5, {"efficiency": 0.3}),
        (900, {"efficiency": 0.99}),
        (300, {"efficiency": 0.4}),
        (20, {"noise": 6, "adc_bits": 2}),
    ],
)
def test_detector_in_the_loop__has_the_statistics_of_the_one_outside(count, options):
    def advance(_, responses):
        responses[0][:] = count
        yield

    readout, draws, span = Readout(**options), 20_000, (10.0, 28.0)
    attempt = Attempt(MODELS["counting"](nodes=1), np.ones((1, 1)), np.zeros(1), span, 0, 1e9)
    loop = make_loop([attempt], np.zeros((1, 1)), readout, draws)
    finish(sample_by_sample(advance, loop))
    theirs = detect(np.full((draws, 1), count), Readout(**options | {"adc_bits": None})).ravel()
    if readout.adc_bits:
        theirs = detect(np.r_[span, theirs], Readout(adc_bits=2), training=slice(2))[2:]
    ours = loop.inputs[0, 1:, 0]
    for power in 1, 2, 3:
        a, b = ((values - theirs.mean()) ** power for values in (ours, theirs))
        assert abs(a.mean() - b.mean()) < 4 * np.sqrt((a.var() + b.var()) / draws)


@pytest.mark.parametrize(
    ("task", "sweep", "words"),
    [
        ({"kind": "narma"}, {}, "needs a task of kind lorenz"),
        ({"kind": "lorenz", "horizon": 2}, {}, "horizon: 1"),
        ({"kind": "lorenz", "predicted": "x"}, {}, "no other target"),
        ({"kind": "lorenz", "forecast_length": 41}, {}, "lower forecast_length to 40"),
        ({"kind": "lorenz", "train": 14}, {}, "15 samples to train"),
        ({"kind": "lorenz"}, {"measure": "nmse", "axes": {"forecasts": [1]}}, "no effect"),
        ({"kind": "series", "input": TONES}, {"axes": {"lyapunov_time": [2]}}, "unit of"),
    ],
)
def test_loop__that_cannot_be_closed_is_refused(tmp_path, task, sweep, words):
    with pytest.raises(InputError, match=words):
        one_map(tmp_path, SHORT | task, **{"measure": "valid_time"} | sweep)


TWINS = """
import sys
from laser_rc.kernels.compiling import kernel
from laser_rc.kernels.lane_loop import by_address

def adding(number):
    def add(x):
        return x + number
    return kernel(add, f"-{number}")

kernels = [adding(int(number)) for number in sys.argv[1:]]
print([add(0) for add in kernels])
if kernels[1:]:
    call = kernel(lambda add: add(0))
    print([call(by_address(add)) for add in kernels])
"""


@SLOW
def test_cached_kernels_of_one_function__keep_their_own_addresses(tmp_path):
    """numba numbers its symbols in each process anew, and an address is found by its symbol."""
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    for numbers in "1", "2", "12":
        command = [sys.executable, "-c", TWINS, *numbers]
        printed = subprocess.check_output(command, env=environment, text=True)
    assert printed.splitlines() == ["[1, 2]"] * 2
