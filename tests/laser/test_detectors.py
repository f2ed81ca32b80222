"""The photodiode and the bandwidth, against answers that are known in closed form."""

import numpy as np
import pytest

from laser_rc import simulate
from tests.contract import assert_agrees, assert_shown_to_agree, measure

COUNTING = ["fast", "exact", "recurrence"]


def assert_mean(per_run, expected, tolerance=0.0):
    error = per_run.std(ddof=1) / np.sqrt(len(per_run))
    assert error < 0.015 * expected
    assert abs(per_run.mean() - expected) < tolerance * expected + 4 * error


def steady(engine, samples, **laser):
    """Responses (run, slot) under a constant pump, once they have settled."""
    if engine == "recurrence":
        laser |= {"time_step": 2e-13}
    responses = simulate(np.zeros(samples), engine=engine, seed=range(16), nodes=8, **laser).values
    return responses[:, 100:].reshape(16, -1).astype(float)


@pytest.mark.parametrize("engine", [*COUNTING, "rate-equations"])
def test_photodiode__counts_each_pumped_carrier_once_at_beta_1(engine):
    counts = steady(engine, 300, beta=1, eta=0.8, p_dc=3, node_spacing=1e-11, detector="photodiode")
    assert_mean(counts.mean(axis=1), 3 * 1e11 * 1e-11, tolerance=1e-3)
    assert engine == "rate-equations" or (counts == np.abs(np.rint(counts))).all()


def test_photodiode__is_integrate_without_feedback():
    both = simulate(np.ones(20), eta=0, p_dc=[0.8, 2.5], detector=["integrate", "photodiode"])
    np.testing.assert_array_equal(both[:, 0], both[:, 1])


def test_photodiode__has_the_right_statistics_with_a_photon_or_less_in_a_slot():
    laser = {"beta": 0.2, "eta": 0.9, "p_dc": 0.5, "nodes": 8, "node_spacing": 3e-12}
    laser |= {"amplitude": 0, "detector": "photodiode", "carrier_decay": 5e9}
    assert_shown_to_agree(measure(4000, 32, **laser), measure(4000, 32, engine="exact", **laser))


@pytest.mark.parametrize("detector", ["instant", "photodiode"])
@pytest.mark.parametrize("bandwidth", [2e8, 1e9, 5e9])
def test_bandwidth__passes_a_tone_as_a_first_order_filter_does(detector, bandwidth):
    phase = 2 * np.pi * 1e9 * 1e-11 * np.arange(3000)
    laser = {"engine": "rate-equations", "mask": [1], "node_spacing": 1e-11, "eta": 0}
    laser |= {"amplitude": 0.1, "detector": detector}
    tones = [
        simulate(np.sin(phase), **laser, **options).values[2000:, 0] @ np.exp(-1j * phase[2000:])
        for options in ({}, {"bandwidth": bandwidth, "efficiency": 0.5})
    ]
    assert tones[1] / tones[0] == pytest.approx(0.5 / (1 + 1e9j / bandwidth), rel=0.01)


# With hardly any gain, photons are a Poisson stream and each stays for an exponential time.
DARK = {"beta": 0.004, "p_dc": 0.01, "eta": 0, "carrier_decay": 1e10, "node_spacing": 4e-11}


@pytest.mark.parametrize("engine", ["fast", "exact"])
@pytest.mark.parametrize(("bandwidth", "efficiency"), [(3e9, 1), (3e9, 0.3), (1e15, 0.3)])
def test_bandwidth__leaves_the_known_shot_noise(engine, bandwidth, efficiency):
    options = DARK | {"bandwidth": bandwidth, "efficiency": efficiency}
    rate, photons = 2 * np.pi * bandwidth, 0.01 * efficiency
    radians, count = rate * 4e-11, photons * 1e11 * 4e-11
    known = {
        "instant": (photons, photons * rate / (rate + 1e11)),
        "integrate": (count, count * (1 + np.expm1(-radians) / radians)),
    }
    for detector, (mean, variance) in known.items():
        seen = steady(engine, 25_000, detector=detector, **options)
        assert_mean(seen.mean(axis=1), mean, tolerance=0.01)
        assert_mean(seen.var(axis=1), variance, tolerance=0.02)


@pytest.mark.parametrize("engine", COUNTING)
@pytest.mark.parametrize("detector", ["instant", "photodiode"])
def test_infinite_bandwidth__is_the_unfiltered_detector_with_binomial_loss(engine, detector):
    laser = {"beta": 0.2, "p_dc": 3, "carrier_decay": 2e10, "node_spacing": 2e-11}
    laser |= {"detector": detector}
    plain = steady("exact", 3000, **laser)
    seen = steady(engine, 400, bandwidth=1e300, efficiency=0.3, **laser)
    assert_mean(seen.mean(axis=1), 0.3 * plain.mean(), tolerance=0.01)
    assert_mean(seen.var(axis=1), 0.09 * plain.var() + 0.21 * plain.mean(), tolerance=0.04)


def test_bandwidth__meets_the_contract_on_a_driven_laser():
    laser = {"beta": 0.1, "p_dc": 2, "amplitude": 4, "nodes": 4, "node_spacing": 3e-11}
    laser |= {"mask_seed": 1, "bandwidth": 4e9, "efficiency": 0.5}
    assert_agrees(measure(2000, 32, **laser), measure(2000, 32, engine="exact", **laser))
