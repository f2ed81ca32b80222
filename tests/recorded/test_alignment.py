import numpy as np
import pytest
from scipy.signal import lfilter

from laser_rc.models.recorded import Recorded
from laser_rc.models.recorded.resampling import Timing, slot_means
from laser_rc.tasks import make_series
from laser_rc.validation import InputError
from tests.recorded.bench import (
    LEAD,
    RATE,
    SLOTS,
    SPACING,
    SPLIT,
    TRAINING,
    laser_run,
    read,
    scope,
    slots_late,
)

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
MASK = Recorded(**SLOTS).mask_values()[0]


def likeness(states, responses):
    return -np.corrcoef(states.ravel(), responses.ravel())[0, 1]


def test_slot_means__are_the_integrals_of_straight_lines():
    trace = np.random.default_rng(0).normal(size=200)
    timing = Timing(3.3, 7.7)
    for margin in 0, 1, 3.85, 9:
        half = max(timing.slot / 2 - margin, 0)
        fine = timing.position(np.arange(20)[:, None] + 0.5) + np.linspace(-half, half, 20_001)
        expected = np.interp(fine, np.arange(200), trace).mean(axis=1)
        np.testing.assert_allclose(slot_means(trace, timing, 20, margin), expected, atol=2e-4)


@pytest.mark.parametrize("seed", range(8))
def test_start__is_found_at_any_lead_rate_gain_and_clock(tmp_path, seed):
    rng = np.random.default_rng(seed)
    u, responses = laser_run()
    rate, lead = rng.uniform(2.2, 9) / SPACING, rng.uniform(0, 1e-6) * (seed > 0)
    error = rng.uniform(-8e-4, 8e-4) * (seed % 2)
    trace = scope(responses, rate=rate * (1 + error), lead=lead, seed=seed)
    gain = 10.0 ** rng.uniform(-6, 6) * rng.choice([-1, 1])
    found = read(tmp_path, gain * (trace + rng.uniform(-9, 9)), u, sample_rate=rate)
    assert abs(slots_late(found, lead * (1 + error))) < 0.1
    assert found.alignment["clock_error"] == pytest.approx(error * 1e6, abs=10 * (seed % 2))
    assert np.sign(gain) * likeness(found.states, responses) > 0.999


def test_slow_ringing_device__starts_where_it_begins_to_answer_and_leaks_nothing(tmp_path):
    u = make_series("memory", **SPLIT).input
    drive = np.repeat(np.outer(u, MASK), 8)
    # It peaks three slots after a pulse, overshoots, and saturates on one side.
    light = np.exp(lfilter([0.006], [1, -1.93, 0.936], drive) * 2)
    found = read(tmp_path, scope(light, step=SPACING / 8, noise=0), u)
    assert -1.5 < slots_late(found) < 0.2
    future = np.corrcoef(found.states[:-1].T, u[1:])[-1, :-1]
    assert np.abs(future).max() < 4 / np.sqrt(len(u))


def test_echo_that_is_stronger_than_the_response__is_not_taken_for_it(tmp_path):
    u = make_series("memory", **SPLIT).input
    states = np.outer(lfilter([0.8, 1, 0.5], [1], u), MASK)
    assert abs(slots_late(read(tmp_path, scope(states), u))) < 0.1


@pytest.mark.parametrize("lead", [0, LEAD])
def test_smooth_input__is_placed_by_where_the_drive_begins(tmp_path, lead):
    u, responses = laser_run("mackey-glass", eta=0.7)
    found = read(tmp_path, scope(responses, lead=lead), u)
    assert abs(slots_late(found, lead)) < 0.1
    assert "may be off" not in found.readings[-1]


def test_smooth_input_without_a_beginning__is_said_to_be_in_doubt(tmp_path):
    u = make_series("mackey-glass", **SPLIT).input
    states = np.outer(np.r_[np.full(100, u[0]), u], MASK)
    found = read(tmp_path, scope(states, lead=0), u)
    assert "may be off by a few samples" in found.readings[-1]


def test_repeated_drive__gives_a_whole_copy(tmp_path):
    u, responses = laser_run()
    looped = np.r_[responses[20:], responses, responses[:800]]
    found = read(tmp_path, scope(looped, lead=0), u)
    assert likeness(found.states, responses) > 0.999


def test_test_samples__play_no_part(tmp_path):
    u, responses = laser_run()
    other_u, other = u.copy(), responses.copy()
    other_u[TRAINING.stop :], other[TRAINING.stop :] = u[:300], responses[:300][::-1]
    found = [
        read(tmp_path, scope(r - responses.mean(), noise=0), own)
        for r, own in ((responses, u), (other, other_u))
    ]
    assert found[0].alignment == found[1].alignment


def test_several_channels__are_aligned_by_their_sum(tmp_path):
    u = np.random.default_rng(0).uniform(-0.5, 0.5, (930, 3))
    states = np.tanh(2 * Recorded(**SLOTS).swing(u))
    assert likeness(read(tmp_path, scope(states), u).states, states) > 0.999


@pytest.mark.parametrize("nodes", [1, 2, 3])
def test_few_nodes__are_aligned_at_one_value_per_slot(tmp_path, nodes):
    u = make_series("memory", **SPLIT).input
    states = np.outer(u, MASK[:nodes])
    trace = -np.r_[np.zeros(77), states.ravel(), np.zeros(5)]
    found = read(tmp_path, trace, u, nodes=nodes, sample_rate=1 / SPACING)
    assert likeness(found.states, states) > 0.999


def test_flat_mask__is_not_taken_for_a_wrong_one(tmp_path):
    u, responses = laser_run(mask=(1,) * 16)
    assert abs(slots_late(read(tmp_path, scope(responses), u, mask=[1] * 16))) < 0.1


def test_start_time__is_taken_as_given_whatever_the_mask(tmp_path):
    u, responses = laser_run()
    found = read(tmp_path, scope(responses), u, start_time=LEAD, mask_seed=7)
    assert found.alignment["trace_start"] == LEAD
    assert likeness(found.states, responses) > 0.999


@pytest.mark.parametrize(
    ("change", "settings", "words"),
    [
        (lambda t: t[: len(t) // 2], {}, "too short: its 26,215 values"),
        (lambda t: t[:-1000], {}, "too short.*ends 1.36.e-08 s after the trace"),
        (lambda t: np.r_[t[3000:], t[:3000]], {}, "too short.*begins 1.4.*e-08 s before"),
        (lambda t: np.random.default_rng(0).normal(size=len(t)), {}, "does not match the input"),
        (lambda t: t[::-1], {}, "does not match the input"),
        (lambda t: np.r_[t[:19_000], t[9000:]], {}, "does not match the input"),
        (np.zeros_like, {}, "is constant"),
        (np.copy, {"sample_rate": 0.99 * RATE}, "does not match the input"),
        (np.copy, {"start_time": LEAD / 2}, "does not match the input"),
        (np.copy, {"mask_seed": 3}, "does not match the mask.*`mask_seed: 0`"),
        (np.copy, {"sample_rate": None}, "For a trace, add `sample_rate`"),
    ],
)
def test_wrong_trace__is_refused(tmp_path, change, settings, words):
    u, responses = laser_run()
    with pytest.raises(InputError, match=words):
        read(tmp_path, change(scope(responses)), u, **settings)


def test_trace_of_a_like_input__is_refused(tmp_path):
    u = make_series("pattern", **SPLIT).input
    states = np.outer(make_series("pattern", input_seed=1, train=3000, test=10).input, MASK)
    with pytest.raises(InputError, match="it is alike, but"):
        read(tmp_path, scope(states), u)
