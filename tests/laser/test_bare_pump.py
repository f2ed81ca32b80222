import numpy as np
import pytest

import laser_rc
from laser_rc.validation import InputError

LOOP = {"model": "pump", "p_dc": 0.5, "amplitude": 1, "gamma": 1, "eta": 0.5, "mask": [1, -1]}


def test_slots__hold_the_clipped_pump_and_its_echoes():
    found = laser_rc.simulate([1, 0, -1], delay_ratio=1.5, **LOOP)
    assert found.values.tolist() == [[1.5, 0], [0.5, 0.5 + 0.75], [0, 1.5 + 0.25]]


def test_pieces__give_the_bits_of_the_whole():
    u = np.random.default_rng(0).uniform(-1, 1, 40)
    pump = laser_rc.start(input_peak=1, delay_ratio=3.5, **LOOP)
    pieces = np.concatenate([pump.advance(piece) for piece in np.split(u, [1, 3, 20])])
    np.testing.assert_array_equal(pieces, laser_rc.simulate(u, delay_ratio=3.5, **LOOP))


def test_delay_between_two_slots__is_refused():
    with pytest.raises(InputError, match="whole slots"):
        laser_rc.simulate([1, 0], delay_ratio=1.2, **LOOP)
