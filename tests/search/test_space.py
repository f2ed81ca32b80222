import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from laser_rc.study.search.bounds import Bounds
from laser_rc.study.search.optimiser import Optimiser, random_stream, spread_evenly
from laser_rc.study.search.space import Space


def values_of(name, over, count=4400, nodes=4, channels=1):
    """At points that are even over one whole period of the folding."""
    space = Space({name: Bounds(**over) if isinstance(over, dict) else over}, nodes, channels)
    points = 2.2 * spread_evenly(random_stream(0), count, space.size)
    return np.array([values[name] for values in space.values(points)])


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.floats(1e-6, 1e6), st.floats(1e-9, 1e6), st.sampled_from(["linear", "log"]))
def test_values__reach_both_bounds_and_stay_within_them(low, more, scale):
    high = low * (1 + more)
    found = values_of("gamma", {"low": low, "high": high, "scale": scale}, 100)
    assert (found.min(), found.max()) == (low, high)
    assert len(set(found)) > 40


def test_log_scale__gives_each_decade_the_same_share():
    found = values_of("beta", {"low": 1e-4, "high": 1, "scale": "log"})
    inner = found[(found > 1e-4) & (found < 1)]
    assert np.histogram(np.log10(inner), range(-4, 1))[0] == pytest.approx([1000] * 4, abs=5)


def test_whole_numbers_and_steps__give_just_their_values():
    nodes = values_of("nodes", {"low": 3, "high": 6})
    assert nodes.dtype.kind == "i"
    assert np.bincount(nodes)[3:] == pytest.approx([1200, 1000, 1000, 1200], abs=3)
    assert set(values_of("eta", {"low": 0, "high": 0.35, "step": 0.1})) == {0, 0.1, 0.2, 0.3}
    binary = values_of("mask", {"low": -1, "high": 1, "step": 2}, 50, channels=3)
    assert (binary.shape, set(binary.flat)) == ((50, 3, 4), {-1, 1})


def test_listed_values__are_all_tried():
    assert set(values_of("eta", (0.3, 0, 0.1), 50)) == {0, 0.1, 0.3}
    detectors = ("instant", "integrate", "photodiode")
    assert set(values_of("detector", detectors, 50)) == set(detectors)


def test_mask__follows_nodes_that_are_searched():
    space = Space({"mask": Bounds(low=0, high=1), "nodes": Bounds(low=2, high=9)}, 64, 1)
    found = space.values(spread_evenly(random_stream(0), 40, space.size))
    assert space.size == 10
    assert {(v["nodes"], len(v["mask"])) for v in found} == {(n, n) for n in range(2, 10)}


def descend(badness, size, generations, nudge=0.0):
    optimiser = Optimiser(np.full(size, 1e-3), 16)
    points = spread_evenly(random_stream(0), 16, size)
    for number in range(generations):
        optimiser.tell(points * (1 + nudge * np.sin(points * 1e3)), badness(points))
        points = optimiser.draw(random_stream(number), 16)
    return optimiser.centre, points


def test_optimiser__finds_the_bottom_of_a_slanted_valley():
    def valley(x):
        return (x[:, 0] + x[:, 1] - 0.9) ** 2 * 1000 + (x[:, 0] - x[:, 1] + 0.5) ** 2

    assert descend(valley, 2, 40)[0] == pytest.approx([0.2, 0.7], abs=2e-3)


def test_last_digits__do_not_change_what_is_drawn():
    """With more numbers than points, many eigenvalues are equal."""
    exact, nudged = (descend(lambda x: x.sum(axis=1), 70, 12, nudge)[1] for nudge in (0, 1e-15))
    assert 0 < np.abs(exact - nudged).max() < 1e-11


def test_scores_that_tell_nothing__leave_the_optimiser_sound():
    _, points = descend(lambda x: np.full(len(x), np.nan), 3, 300)
    assert np.abs(points).max() < 100
