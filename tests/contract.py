"""The accuracy contract: its statistics, its tolerances, and lasers to try it on."""

from pathlib import Path

import numpy as np
import pandas as pd

from laser_rc import simulate
from laser_rc.arrays import Extent
from laser_rc.models.counting import Laser
from laser_rc.models.counting.stepping import choose_shape
from laser_rc.validation import InputError

TOLERANCES = pd.Series(
    {"mean": 0.01, "std": 0.02, "corr_node": 0.02, "corr_delay": 0.02, "nmse": 0.05}
)
STANDARD_ERRORS = 4
RESOLVED = 0.25
"""A standard error of this share of the tolerance shows an error of the tolerance's size."""
WARMUP = 100
DETECTORS = ["instant", "integrate", "photodiode"]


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


def layout(samples, **laser):
    return Laser(**laser).layout(Extent.of(two_tones(samples)))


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


def random_laser(rng):
    """Parameters from dark to bright, with any detector. Some are past the model's limits."""

    def between(low, high):
        return float(np.exp(rng.uniform(np.log(low), np.log(high))))

    def one_of(*choices):
        return choices[rng.integers(len(choices))]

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
    return laser


def random_lasers(seed, samples):
    """Random lasers that are valid, without end."""
    rng = np.random.default_rng(seed)
    while True:
        laser = random_laser(rng)
        try:
            layout(samples, **laser)
        except InputError:
            continue
        yield laser


def comparable_laser(seed, samples, seconds):
    """A random laser that has light to measure and costs `exact` under `seconds`."""

    def suits(laser):
        lit = laser["p_dc"] + laser["amplitude"] / 8 > 0.01
        return lit and layout(samples, engine="exact", **laser).seconds < seconds

    return next(filter(suits, random_lasers(seed, samples)))
