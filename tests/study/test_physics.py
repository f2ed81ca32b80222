import numpy as np
import pytest

from tests.lab import small_study


def characterise(lab, measure, axes, kind="constant", **parameters):
    task = {"kind": kind, "warmup": 100, "train": 300, "test": 100}
    study = small_study(axes, task, {"measure": measure}, seeds=8, parameters=parameters)
    return lab.compute(study)["map"][measure]


def test_threshold__falls_as_one_minus_eta(lab):
    light = characterise(lab, "photons", {"eta": [0, 0.2, 0.5], "p_dc": [1.5, 2]}, beta=1e-3)
    slope, intercept = light.polyfit("p_dc", 1).polyfit_coefficients.mean("seed")
    np.testing.assert_allclose(-intercept / slope, 1 - light.eta, atol=0.01)


def test_g2__is_thermal_below_threshold_and_tends_to_1_far_above(lab):
    g2 = characterise(lab, "g2", {"p_dc": [0.5, 3, 20]}, eta=0, beta=1e-3, seeding="every-photon")
    thermal, lasing, far = g2.mean("seed")
    assert abs(thermal - 2) < 0.02 + 4 * g2[0].std(ddof=1) / np.sqrt(8)
    assert abs(far - 1) < 1e-3 < lasing - 1


def test_g2__is_the_same_behind_loss_and_added_noise(lab):
    axes = {"efficiency": [1, 0.3], "noise": [0, 1]}
    g2 = characterise(lab, "g2", axes, p_dc=0.5, eta=0, seeding="every-photon")
    change = g2 - g2.isel(efficiency=0, noise=0, drop=True)
    assert (abs(change.mean("seed")) <= 4 * change.std("seed", ddof=1) / np.sqrt(8)).all()


def test_g2__revives_at_the_delay_only_with_feedback(lab):
    g2 = characterise(lab, "g2_lag", {"eta": [0, 0.3]}, p_dc=1.2).mean("seed")
    later = g2.sel(lag_time=slice(2e-9, 6e-9))
    assert later.sel(eta=0.3).idxmax() == pytest.approx(4e-9, abs=63e-12)
    contrast = (later.max("lag_time") - 1) / (g2.isel(lag_time=0) - 1)
    assert contrast.sel(eta=0) < 0.05
    assert contrast.sel(eta=0.3) > 0.3


def test_rf_peak__is_at_the_relaxation_frequency(lab):
    spectrum = characterise(lab, "spectrum", {"p_dc": [2, 4]}, eta=0, beta=1e-3).mean("seed")
    peak = spectrum.rolling(frequency=15, center=True).mean().idxmax("frequency")
    relaxation = np.sqrt(2.5e9 * 1e11 * (peak.p_dc - 1)) / (2 * np.pi)
    np.testing.assert_allclose(peak, relaxation, rtol=0.05)


def test_consistency__is_1_without_noise_and_0_without_input(lab):
    axes = {"engine": ["fast", "rate-equations"], "gamma": [0, 0.81]}
    found = characterise(lab, "consistency", axes, kind="memory")
    np.testing.assert_allclose(found.sel(engine="rate-equations", gamma=0.81), 1)
    undriven, driven = found.sel(engine="fast")
    assert abs(undriven.mean()) < 4 * undriven.std(ddof=1) / np.sqrt(8)
    assert ((driven > 0.3) & (driven < 1)).all()


def test_capacity__of_the_laser_is_within_its_nodes_and_lower_with_noise(lab):
    task = {"kind": "memory", "max_lag": 8, "terms_per_degree": 40, "train": 1500, "test": 1000}
    axes = {"engine": ["fast", "rate-equations"], "nodes": [2, 8]}
    capacity = lab.compute(small_study(axes, task, {"measure": "capacity"}))["map"].capacity
    assert (capacity <= capacity.nodes + 4 * np.sqrt(2 * capacity.nodes / 1000)).all()
    assert (capacity.sel(engine="fast") < capacity.sel(engine="rate-equations")).all()
