import numba
import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.stats import poisson

from laser_rc import simulate
from laser_rc.models.engines.one_by_one import few_events
from tests.contract import (
    assert_agrees,
    assert_shown_to_agree,
    comparable_laser,
    measure,
    reference_cases,
)

CASES = list(reference_cases())
CHEAP = [case for case in CASES if case[1]["p_dc"] / case[1]["beta"] <= 50]


def named(case):
    return "-".join(str(case[1][key]) for key in ("beta", "p_dc", "eta", "amplitude", "detector"))


@pytest.mark.parametrize("case", CASES, ids=named)
def test_fast__meets_the_contract_on_the_reference(case):
    samples, laser, expected = case
    assert_agrees(measure(samples, 32, **laser), expected)


@pytest.mark.parametrize("case", CHEAP, ids=named)
def test_exact__agrees_with_the_reference_within_sampling_error(case):
    samples, laser, expected = case
    assert_agrees(measure(samples, 12, engine="exact", **laser), expected, tolerances=0)


@pytest.mark.parametrize("case", CHEAP[1::3], ids=named)
@pytest.mark.slow
def test_recurrence__agrees_with_the_reference(case):
    _, laser, expected = case
    assert_agrees(measure(130, 8, engine="recurrence", **laser), expected)


@pytest.mark.parametrize("seed", range(24))
def test_fast__meets_the_contract_on_a_random_laser(seed):
    samples, laser = 2000, comparable_laser(seed, 2000, seconds=0.05)
    assert_agrees(measure(samples, 32, **laser), measure(samples, 12, engine="exact", **laser))


DRIVEN = {"gamma": 1, "nodes": 4, "node_spacing": 3e-11, "carrier_decay": 1e10, "mask_seed": 1}


@pytest.mark.parametrize(
    ("runs", "laser"),
    [
        (64, {"beta": 0.1, "p_dc": 2, "amplitude": 4}),
        (
            256,
            {
                "beta": 0.03,
                "p_dc": 0.6,
                "amplitude": 2,
                "detector": "integrate",
                "delay_ratio": 1.4,
            },
        ),
        (64, {"beta": 0.2, "p_dc": 1, "amplitude": 4, "detector": "photodiode", "eta": 0.6}),
    ],
)
def test_fast__is_shown_to_have_the_nmse_of_exact_within_5_percent(runs, laser):
    found, expected = (measure(3000, runs, engine=e, **DRIVEN, **laser) for e in ("fast", "exact"))
    assert_shown_to_agree(found, expected)
    found.loc["nmse", "value"] *= 1.08
    with pytest.raises(AssertionError):
        assert_shown_to_agree(found, expected)


def test_fast__meets_the_contract_with_less_than_one_carrier():
    laser = {"beta": 1, "p_dc": 0.0075, "amplitude": 0, "nodes": 8, "node_spacing": 4e-10}
    laser |= {"detector": "integrate"}
    assert_shown_to_agree(measure(6000, 48, **laser), measure(6000, 64, engine="exact", **laser))


def test_fast__meets_the_contract_with_strong_feedback_and_a_split_delay():
    laser = {"beta": 0.05, "eta": 0.85, "p_dc": 0.5, "nodes": 4, "amplitude": 0, "mask_seed": 0}
    laser |= {"node_spacing": 3e-11, "delay": 1.37e-10}
    assert_agrees(measure(4000, 32, **laser), measure(4000, 16, engine="exact", **laser))


def steady_photons(p_dc, eta, beta):
    """From the rate equations, with the gain in units of the cavity's loss."""

    def net_rate(photons):
        gain = p_dc / (1 + beta * photons)
        return gain * (photons + 1) - (1 - eta) * photons

    return brentq(net_rate, 1e-9, 1e12)


@pytest.mark.parametrize(
    ("engine", "beta"), [("fast", 0.01), ("fast", 1e-5), ("exact", 0.03), ("recurrence", 0.01)]
)
def test_mean_above_threshold__is_that_of_the_rate_equations(engine, beta):
    laser = {"p_dc": 4, "eta": 0.2, "beta": beta}
    response = simulate(np.zeros(60), engine=engine, seeding="every-photon", **laser)
    assert response[20:].mean() == pytest.approx(steady_photons(**laser), rel=0.01)


@pytest.mark.parametrize("p_dc", [0.3, 0.8, 2.5])
def test_rate_equations__settle_at_their_steady_state(p_dc):
    response = simulate(np.zeros(200), engine="rate-equations", p_dc=p_dc)
    np.testing.assert_allclose(response[-1], steady_photons(p_dc, 0.2, 0.01), rtol=1e-3)


def by_small_steps(pumps, eta, transparency, steps=250, delay_slots=8):
    """The default laser's rate equations by the midpoint rule, in slots of 62.5 ps."""
    step, coupling, decay, loss = 62.5e-12 / steps, 2.5e7, 2.5e9, 1e11
    threshold = transparency + loss / coupling

    def slopes(carriers, photons, pump, returning):
        born = coupling * (carriers - transparency) * photons
        lost = loss * (photons - eta * returning)
        return decay * (pump * threshold - carriers) - born, born + coupling * carriers - lost

    carriers, photons, past = min(pumps[0], 1) * threshold, 0.0, [0.0] * (delay_slots * steps)
    for pump in pumps:
        for _ in range(steps):
            returning = past[-delay_slots * steps]
            rise, growth = slopes(carriers, photons, pump, returning)
            past.append(photons + growth * step / 2)
            rise, growth = slopes(carriers + rise * step / 2, past[-1], pump, returning)
            carriers, photons = carriers + rise * step, photons + growth * step
        yield photons


@pytest.mark.parametrize(("eta", "transparency"), [(0, 0), (0.4, 0), (0.2, 4000)])
def test_rate_equations__follow_a_solution_in_small_steps(eta, transparency):
    u, mask = np.random.default_rng(0).uniform(-1, 1, 40), np.linspace(-1, 1, 8)
    laser = {"eta": eta, "transparency": transparency, "mask": mask, "node_spacing": 62.5e-12}
    found = simulate(u, engine="rate-equations", **laser).values.ravel()
    pumps = np.maximum(2.5 + 5 * 0.81 * np.outer(u, mask).ravel(), 0)
    expected = np.fromiter(by_small_steps(pumps.tolist(), eta, transparency), float)
    assert np.sqrt(np.mean((found - expected) ** 2)) < 0.02 * expected.std()


@pytest.mark.parametrize("mean", [1e-4, 0.3, 1, 2.5, 10])
def test_recurrence__draws_the_quantiles_of_a_poisson_count(mean):
    levels = np.random.default_rng(0).random(20_000)
    draw = numba.njit(lambda level: few_events(float(mean), level))
    assert list(map(draw, levels)) == poisson.ppf(levels, mean).tolist()


@pytest.mark.parametrize("engine", ["fast", "exact", "recurrence", "rate-equations"])
def test_at_beta_1__every_pumped_carrier_leaves_as_a_photon(engine):
    response = simulate(np.zeros(110), engine=engine, beta=1, eta=0, p_dc=3, detector="integrate")
    pumped_per_slot = 3 * 1e11 * 62.5e-12
    counts = response[10:]
    assert abs(counts.mean() - pumped_per_slot) < 4 * np.sqrt(pumped_per_slot / counts.size)
