"""Lasers that run out of carriers, in which release 0.1.0 lost photons that were not there."""

import numpy as np
import pytest

from laser_rc import simulate
from laser_rc.models.counting import Laser

# One pulse, which `fast` takes in leaps, and then a long night.
PULSE = np.r_[np.ones(5), np.zeros(2000)]
UNPUMPED = {"beta": 1, "p_dc": 0, "amplitude": 2, "mask": [1] * 64}


@pytest.mark.parametrize(("p_dc", "seeds"), [(0.01, range(4)), (0.03, range(16, 24))])
def test_dark_laser__ends_and_gives_out_what_is_pumped(p_dc, seeds):
    counts = simulate(np.zeros(7100), beta=1, p_dc=p_dc, eta=0.2, seed=seeds).values
    assert counts.min() == 0
    # Each carrier becomes a photon that stays 1/k, and a few of those are fed back.
    means = counts.mean(axis=(1, 2))
    assert ((means > 0.9 * p_dc) & (means < 1.2 * p_dc)).all()


def test_laser_without_carriers__stays_dark_in_any_batch():
    counts = simulate(PULSE, seed=range(64), **UNPUMPED).values
    assert counts[:, :5].any()
    assert not counts[:, 100:].any()
    np.testing.assert_array_equal(simulate(PULSE, seed=range(3, 64, 5), **UNPUMPED), counts[3::5])


@pytest.mark.parametrize(
    ("given", "spoiled"),
    [
        ({}, False),
        ({"nodes": 10, "p_dc": 1}, False),
        ({"p_dc": 0.1, "amplitude": 0}, False),
        ({"p_dc": 0, "amplitude": 0}, True),
        ({"p_dc": 0}, True),
        ({"beta": 1, "p_dc": 0.01, "amplitude": 0}, True),
        ({"mask": [1, -1], "node_spacing": 4e-9}, True),  # clipped for ten carrier lifetimes
        ({"p_dc": 0, "engine": "exact"}, False),
        ({"p_dc": 0, "beta": 1, "carrier_decay": 1e10}, False),  # was event by event
    ],
)
def test_first_release__is_doubted_only_where_carriers_ran_out(given, spoiled):
    assert Laser(**given).spoiled_by_first_release(np.sin(np.arange(99.0))) == spoiled
