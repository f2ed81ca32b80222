import numpy as np
import pytest
from scipy import stats
from sklearn.base import clone

from laser_rc import LaserReservoir, simulate
from laser_rc.arrays import Extent
from laser_rc.models.coherent import CoherentLaser
from laser_rc.models.engines.field import record_field
from laser_rc.validation import InputError
from tests.contract import assert_agrees, device_cases, measure
from tests.lab import small_study

EDGE_EMITTER = {
    "model": "coherent",
    "beta": 1.7136e-5,
    "carrier_decay": 4.902e8,
    "cavity_decay": 5.189e11,
    "transparency": 1.4e8,
    "alpha": 3,
}
QUIET = {"model": "coherent", "engine": "rate-equations", "beta": 1e-4, "alpha": 3}


@pytest.mark.parametrize(("samples", "laser", "expected"), list(device_cases("coherent")))
def test_fast__meets_the_contract_on_the_reference(samples, laser, expected):
    assert_agrees(measure(samples, 32, **laser), expected)


@pytest.mark.parametrize(("p_dc", "mean", "spread"), [(2.5, 150.9, 49.8), (1, 9.55, None)])
def test_without_feedback__it_is_the_counting_laser_less_its_shot_noise(p_dc, mean, spread):
    common = {"p_dc": p_dc, "seed": range(32)}
    field = simulate(np.zeros(1000), model="coherent", alpha=3, **common)[:, 20:].astype(float)
    counts = simulate(np.zeros(1000), eta=0, seeding="every-photon", **common)[:, 20:].astype(float)
    for light, shot_noise in (field, 0), (counts, counts.mean()):
        assert light.mean() == pytest.approx(mean, rel=0.01)
        found = np.sqrt(light.var() - shot_noise)
        assert found == pytest.approx(spread or float(field.std()), rel=0.02)


def field_of(samples, warmup, **parameters):
    """The field at the end of each slot after the warm-up."""
    laser, u, pieces = CoherentLaser(**parameters), np.zeros((samples, 1)), []
    list(record_field(laser, u, Extent.of(u), warmup, 1, pieces.append))
    return np.concatenate(pieces)[:, -1].astype(complex)


def turns_per_slot(field):
    return np.angle(field[1:] / field[:-1])


@pytest.mark.parametrize("phase", [0, 1, 4])
def test_external_cavity_mode__has_its_frequency(phase):
    rate, delay = 5e8, 4e-10
    feedback = {"feedback_rate": rate, "feedback_phase": phase, "delay": delay, "nodes": 8}
    shift = turns_per_slot(field_of(300, 290, **QUIET, **feedback)).mean() / (delay / 8)
    expected = -rate * np.sqrt(10) * np.sin(shift * delay + phase + np.arctan(3))
    assert shift == pytest.approx(expected, abs=0.005 * rate)
    assert abs(shift) > 0.1 * rate


@pytest.mark.parametrize("share", [-1.05, -0.95, 0.95, 1.05])
def test_weak_injection__locks_within_its_range_and_not_outside(share):
    injection = {"injection_rate": 1e9, "injection_photons": 1.5}
    edge = 1e9 * np.sqrt(1.5 / 15000) * np.sqrt(10) / (2 * np.pi)
    field = field_of(1500, 750, **QUIET, **injection, detuning=share * edge)
    slipped = abs(turns_per_slot(field).sum())
    assert slipped < 0.01 if abs(share) < 1 else slipped > 2 * np.pi


def test_phase__diffuses_at_henrys_rate():
    turns = turns_per_slot(field_of(40_000, 100, **EDGE_EMITTER, p_dc=1.5, nodes=16))
    told = CoherentLaser(**EDGE_EMITTER, p_dc=1.5).characteristics()
    expected = 8400 * told["threshold_carriers"] * (1 + 3**2) / (2 * told["photons"])
    # The relaxation oscillations add a constant, which the difference of two lags takes out.
    phase = np.cumsum(turns)[: 600 * 1000].reshape(30, -1)
    short, long = (np.mean((phase[:, n:] - phase[:, :-n]) ** 2, axis=1) for n in (40, 80))
    rates = (long - short) / 1e-8
    assert abs(rates.mean() - expected) < 4 * stats.sem(rates) < 0.12 * expected


def test_photodiode__counts_at_random_what_integrate_reads():
    common = {"model": "coherent", "p_dc": [0.3, 2.5], "node_spacing": 2e-11}
    mean, counts = simulate(np.zeros(500), detector=["integrate", "photodiode"], **common).values
    for z in ((counts - mean) / np.sqrt(mean)).reshape(2, -1):
        assert abs(z.mean()) < 4 * stats.sem(z)
        assert abs((z**2).mean() - 1) < 4 * stats.sem(z**2)
    assert (counts == np.rint(counts)).all()


def test_g2__is_2_for_thermal_light_whichever_way_it_is_read(lab):
    axes = {"detector": ["instant", "photodiode"]}
    study = small_study(axes, {"kind": "constant", "train": 20_000}, {"measure": "g2"}, seeds=32)
    study["parameters"] = {"model": "coherent", "p_dc": 0.8, "beta": 1e-4, "nodes": 16}
    study["parameters"]["node_spacing"] = 2e-12
    study["tasks"]["task"]["warmup"] = 200
    for g2 in lab.compute(study)["map"].g2.values:
        assert abs(g2.mean() - 2) < 4 * stats.sem(g2) + 0.03


def test_optical_spectrum__holds_all_photons_at_the_solitary_frequency(lab):
    task, measured = {"kind": "constant", "train": 2000}, {"measure": "optical_spectrum"}
    study = small_study({"detuning": ["-20 GHz", "30 GHz"]}, task, measured, seeds=1)
    study["parameters"] |= {"model": "coherent", "injection_rate": 1e6, "injection_photons": 1}
    found = lab.compute(study)["map"].optical_spectrum.isel(seed=0)
    np.testing.assert_allclose(found.idxmax("optical_frequency"), [20e9, -30e9], rtol=0.01)
    np.testing.assert_allclose(found.integrate("optical_frequency"), 150.9, rtol=0.01)


def test_light_beyond_the_readings__is_not_folded_into_them():
    far = {"injection_rate": 1e6, "injection_photons": 1, "detuning": -13e9, "node_spacing": 2e-8}
    assert np.mean(abs(field_of(10, 2, nodes=4, **far)) ** 2) < 0.01 * 151


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"beta": 1}, "40 carriers at threshold.*model: counting"),
        ({"beta": 1, "carrier_decay": 1e10, "transparency": 500}, "10 carriers above transparency"),
        ({"p_dc": 0.001}, "4 carriers at its usual pump"),
        ({"eta": 0.2}, "unknown key 'eta'"),
        ({"engine": "exact"}, "engine: must be 'fast' or 'rate-equations'"),
        ({"detuning": 1e9}, "detuning: this needs `injection_rate` and `injection_photons`"),
        ({"drive": "phase"}, "drive: this needs `injection_rate`"),
        ({"injection_rate": 1e9}, "needs `injection_photons`"),
        ({"feedback_phase": 1}, "needs `feedback_rate`"),
        ({"feedback_rate": 5e10}, "under half of cavity_decay"),
        ({"node_spacing": 1e-3}, "past the limit"),
    ],
)
def test_laser_that_the_model_cannot_give__is_refused(given, message):
    with pytest.raises(InputError, match=message):
        simulate([0.0], model="coherent", **given)


def test_unpumped_laser__goes_dark():
    assert simulate(np.zeros(20), model="coherent", p_dc=0, transparency=100)[-1].max() < 0.05


def test_transformer__takes_the_coherent_laser_and_units():
    u, given = np.linspace(-1, 1, 5), {"model": "coherent", "alpha": 3, "delay": "1 ns"}
    found = clone(LaserReservoir(**given)).fit_transform(u[:, None])
    np.testing.assert_array_equal(found, simulate(u, **given))
