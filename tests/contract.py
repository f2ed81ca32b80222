"""The accuracy contract: its statistics, its tolerances, and lasers to try it on."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from laser_rc import simulate
from laser_rc.arrays import Extent
from laser_rc.models import model_named, read_model
from laser_rc.models.counting import Laser
from laser_rc.models.counting.stepping import choose_shape
from laser_rc.models.engines.pilot import Pilot, fly
from laser_rc.validation import InputError, validated

TOLERANCES = pd.Series(
    {"mean": 0.01, "std": 0.02, "corr_node": 0.02, "corr_delay": 0.02, "nmse": 0.05}
)
STANDARD_ERRORS = 4
RESOLVED = 0.25
"""A standard error of this share of the tolerance shows an error of the tolerance's size."""
WARMUP = 100
DETECTORS = ["instant", "integrate", "photodiode"]
EXAMPLES = Path(__file__).parents[1] / "config" / "examples"
QUANTUM_DOT = {"python": f"{EXAMPLES}/quantum_dot.py:quantum_dot"}


def two_tones(samples):
    k = np.arange(samples)
    return 0.6 * np.sin(0.21 * k) + 0.4 * np.sin(0.071 * k)


def _statistics(response, driven):
    samples, nodes = response.shape
    flat = response[WARMUP:].ravel()
    centred = flat - flat.mean()
    found = {"mean": flat.mean(), "std": flat.std()}
    for name, lag in ("corr_node", 1), ("corr_delay", nodes):
        found[name] = centred[lag:] @ centred[:-lag] / (centred @ centred)
    if driven:
        cut, target = samples * 2 // 3, two_tones(samples + 1)[1:]
        design = np.c_[response, np.ones(samples)]
        weights = np.linalg.lstsq(design[WARMUP:cut], target[WARMUP:cut])[0]
        found["nmse"] = np.mean((design[cut:] @ weights - target[cut:]) ** 2) / target[cut:].var()
    return found


def tabulate(responses, driven):
    return pd.DataFrame(_statistics(run.astype(float), driven) for run in responses)


def summarise(table):
    return pd.DataFrame({"value": table.mean(), "standard_error": table.sem()})


def run_statistics(samples, seeds, **laser):
    responses = simulate(two_tones(samples), seed=seeds, **laser).values
    return tabulate(responses, laser["amplitude"] > 0)


def measure(samples, runs, **laser):
    """Each statistic's mean over runs under one mask, and its standard error."""
    return summarise(run_statistics(samples, range(runs), **laser))


def reservoir(model="counting", **laser):
    model = read_model(model, Path())
    return validated(model_named(model), laser | {"model": model})


def layout(samples, **laser):
    return reservoir(**laser).layout(Extent.of(two_tones(samples)))


def shape(samples, **laser):
    return choose_shape(Laser(**laser), Extent.of(two_tones(samples)))


def errors(found, expected):
    """Each statistic's difference and its standard error, in units of the contract's tolerance."""
    found = found.loc[expected.index]
    scale = expected.value.where(~expected.index.str.startswith("corr"), 1)
    unit = TOLERANCES[expected.index] * scale
    noise = np.hypot(found.standard_error, expected.standard_error)
    return pd.DataFrame({"error": (found.value - expected.value) / unit, "noise": noise / unit})


def assert_agrees(found, expected, tolerances=1):
    table = errors(found, expected)
    assert (table.error.abs() <= tolerances + STANDARD_ERRORS * table.noise).all(), table


def assert_shown_to_agree(found, expected):
    """With no allowance for sampling error, which must be small enough to do without."""
    table = errors(found, expected)
    assert (table.noise <= RESOLVED).all(), table
    assert (table.error.abs() <= 1).all(), table


def reference_cases():
    """The reference table, as (samples, laser, expected statistics)."""
    table = pd.read_csv(Path(__file__).parent / "data" / "responses.csv")
    keys = list(table.columns[:-3])
    for _, rows in table.groupby(keys, sort=False):
        laser = rows[keys].to_dict("records")[0]
        laser["mask"] = np.cos(2.4 * np.arange(laser["nodes"]) ** 2)
        yield laser.pop("samples"), laser, rows.set_index("statistic")[["value", "standard_error"]]


def device_cases(name):
    """`devices` or `coherent`, as `reference_cases` gives its table."""
    table = pd.read_csv(Path(__file__).parent / "data" / f"{name}.csv")
    for (given, samples, detector), rows in table.groupby(list(table.columns[:3]), sort=False):
        laser = json.loads(given) | {"detector": detector}
        laser["mask"] = np.cos(2.4 * np.arange(laser["nodes"]) ** 2)
        yield samples, laser, rows.set_index("statistic")[["value", "standard_error"]]


def _draws(rng):
    def between(low, high):
        return float(np.exp(rng.uniform(np.log(low), np.log(high))))

    def one_of(*choices):
        return choices[rng.integers(len(choices))]

    return between, one_of


def random_laser(rng):
    """Parameters from dark to bright, with any detector. Some are past the model's limits."""
    between, one_of = _draws(rng)
    k, beta = between(2e10, 5e11), one_of(between(1e-5, 1), between(0.003, 1), between(0.1, 1))
    g, spacing = k / between(5, 500), between(0.3, 30) / k
    one_carrier = beta * g / k
    p_dc = one_of(between(0.3, 20), between(0.7, 2), between(0.1, 100) * one_carrier)
    amplitude = one_of(0, between(0.2, 5) * p_dc, between(0.2, 20) * p_dc)
    laser = {
        "beta": beta,
        "cavity_decay": k,
        "carrier_decay": g,
        "p_dc": 0 if amplitude and rng.random() < 0.1 else p_dc,
        "eta": one_of(0, between(0.01, 0.4), rng.uniform(0, 0.95)),
        "nodes": int(rng.integers(3, 17)),
        "node_spacing": spacing,
        "delay": one_of(None, between(1, 500) / k),
        "gamma": 1,
        "amplitude": amplitude,
        "seeding": one_of("first-photon", "every-photon"),
        "detector": one_of(*DETECTORS),
        "mask_seed": int(rng.integers(1000)),
    }
    if rng.random() < 0.2:
        laser |= {
            "bandwidth": between(0.02, 5) / spacing,
            "efficiency": one_of(1, between(0.05, 1)),
        }
    if rng.random() < 0.4:
        laser["transparency"] = between(0.05, 10) / one_carrier
        laser["nonradiative_decay"] = one_of(0, between(0.1, 10) * g)
    return laser


def random_coherent_laser(rng):
    """From a nanolaser to an edge emitter, solitary, fed back or injected."""
    between, one_of = _draws(rng)
    k, beta, alpha = between(5e10, 6e11), between(1e-5, 0.1), one_of(0, rng.uniform(1, 5))
    g, p_dc = k / between(40, 1000), one_of(between(0.5, 1.1), between(1.02, 1.5), between(1, 4))
    transparency = one_of(0, between(0.3, 4) * k / (beta * g))
    relaxation = np.sqrt(g * (k + beta * g * transparency) * max(p_dc - 1, 0.05))
    photons = 1 + max(p_dc - 1, 0.05) * (1 / beta + g * transparency / k)
    laser = {
        "model": "coherent",
        "beta": beta,
        "cavity_decay": k,
        "carrier_decay": g,
        "transparency": transparency,
        "nonradiative_decay": one_of(0, between(0.1, 2) * g),
        "alpha": alpha,
        "gain_compression": one_of(0, between(1e-4, 0.05) / photons),
        "p_dc": p_dc,
        "nodes": int(rng.integers(3, 17)),
        "node_spacing": between(0.2, 3) / relaxation,
        "delay_ratio": one_of(1, rng.uniform(0.5, 3)),
        "gamma": 1,
        "amplitude": one_of(0, between(0.1, 2) * p_dc),
        "detector": one_of(*DETECTORS),
        "mask_seed": int(rng.integers(1000)),
    }
    if rng.random() < 0.7:
        laser["feedback_rate"] = between(0.02, 2) * relaxation
        laser["feedback_phase"] = rng.uniform(0, 2 * np.pi)
    if rng.random() < 0.5:
        laser["injection_rate"] = between(0.1, 2) * relaxation
        laser["injection_photons"] = between(0.1, 5) * photons
        laser["detuning"] = rng.uniform(-2, 1) * relaxation / (2 * np.pi)
        laser["drive"] = one_of("pump", "intensity", "phase")
    if rng.random() < 0.15:
        laser["bandwidth"] = between(0.02, 5) / laser["node_spacing"]
    return laser


def random_quantum_dot(rng):
    between, one_of = _draws(rng)
    return {
        "model": QUANTUM_DOT,
        "pump": between(3e9, 6e11),
        "emitters": int(rng.integers(1, 10)),
        "fed_back": one_of(0, rng.uniform(0.1, 0.8)),
        "nodes": int(rng.integers(3, 9)),
        "node_spacing": between(5e-12, 1e-10),
        "delay_ratio": one_of(1, rng.uniform(0.5, 3)),
        "amplitude": one_of(0, between(0.5, 3)),
        "detector": one_of(*DETECTORS),
        "mask_seed": int(rng.integers(1000)),
    }


def random_lasers(seed, samples, draw=random_laser):
    """Random lasers that are valid, without end."""
    rng = np.random.default_rng(seed)
    while True:
        laser = draw(rng)
        try:
            layout(samples, **laser)
        except InputError:
            continue
        yield laser


def reference_for(samples, **laser):
    """What `fast` is held to: every event in turn, or for a field, steps a quarter as long."""
    if laser.get("model") != "coherent":
        return laser | {"engine": "exact"}
    return laser | {"time_step": laser["node_spacing"] / (4 * piloted_steps(samples, **laser))}


def piloted_steps(samples, **laser):
    pilot = Pilot.of(reservoir(**laser), Extent.of(two_tones(samples)))
    list(fly([pilot]))
    return pilot.steps


def comparable_laser(seed, samples, seconds, draw=random_laser):
    """A random laser that has light to measure, and whose reference costs under `seconds`."""

    def suits(laser):
        lit = laser.get("p_dc", 1) + laser["amplitude"] / 8 > 0.01
        return lit and layout(samples, **reference_for(samples, **laser)).seconds < seconds

    return next(filter(suits, random_lasers(seed, samples, draw)))
