import numpy as np
import pytest
from scipy.integrate import solve_ivp

from laser_rc.tasks import generators, make_series
from laser_rc.validation import InputError
from tests.lab import SHORT
from tests.tasks.running import one_map


def test_lorenz__follows_an_independent_integrator():
    def rates(_, v):
        return [10 * (v[1] - v[0]), v[0] * (28 - v[2]) - v[1], v[0] * v[1] - 8 / 3 * v[2]]

    path, times = generators.lorenz(41, step=0.025, seed=3), np.arange(41) * 0.025
    theirs = solve_ivp(rates, (0, 1), path[0], "DOP853", times, rtol=1e-11, atol=1e-11)
    np.testing.assert_allclose(path, theirs.y.T, atol=2e-3)


def test_lorenz__gives_the_chosen_variables_scaled_by_training():
    whole = make_series("lorenz", horizon=2, **SHORT)
    np.testing.assert_array_equal(whole.target[:-2], whole.input[2:])
    np.testing.assert_array_equal(np.abs(whole.input[20:220]).max(axis=0), [0.5] * 3)
    part = make_series("lorenz", observed="X", predicted="zy", horizon=0, **SHORT)
    np.testing.assert_array_equal(part.input, whole.input[:, 0])
    np.testing.assert_array_equal(part.target, whole.input[:, [2, 1]])


def write_table(tmp_path, **columns):
    table, header = np.column_stack(list(columns.values())), ",".join(columns)
    np.savetxt(tmp_path / "table.csv", table, delimiter=",", header=header, comments="")
    return SHORT | {"kind": "file", "path": tmp_path / "table.csv"}


def test_several_columns__are_each_fitted_and_averaged(tmp_path):
    a, b, noise = np.random.default_rng(0).normal(size=(3, 300))
    task = write_table(tmp_path, a=a, b=b, sum=a + 3 * np.roll(b, 1), noise=noise)
    task |= {"column": ["a", "b"], "target_column": ["sum", 4], "normalise": False}
    found = one_map(tmp_path, task, measure="output", baselines=["linear"]).squeeze("seed")
    assert found["variable"].values.tolist() == ["sum", "column 4"]
    np.testing.assert_allclose(found.weights[:, 0], [1, 0, 0, 3, 0, 0, 0, 0], atol=1e-5)
    np.testing.assert_allclose(found.target[:, 1], noise[220:], rtol=1e-6)
    assert found.nmse == pytest.approx((found.error[:, 1] ** 2).mean() / noise[220:].var() / 2)
    assert found.linear_nmse == found.nmse


def test_labels_of_samples__need_no_order(tmp_path):
    """One readout, rounded to the nearest label, could not give these."""
    kind = np.random.default_rng(0).integers(3, size=300)
    task = write_table(tmp_path, x=kind == 1, y=kind == 2, label=np.array([7, -2, 7.5])[kind])
    task |= {"column": ["x", "y"], "target_column": "label"}
    found = one_map(tmp_path, task, measure="error_rate", axes={"horizon": [0]})
    assert found.error_rate == 0
    commonest = np.bincount(kind[20:220]).argmax()
    assert found.commonest_error_rate == np.mean(kind[220:] != commonest)


@pytest.mark.parametrize(
    ("task", "sweep", "words"),
    [
        ({"column": []}, {}, "column: give a name or a number"),
        ({"column": ["a", 0]}, {}, "column: give a name or a number from 1, not 0"),
        ({"column": ["a", "a"]}, {}, "given twice"),
        ({"column": ["a", "flat"]}, {}, "constant .* in column 3 'flat'"),
        ({"column": "a", "target_column": "b"}, {"measure": "error_rate"}, "up to 100 different"),
        ({}, {"measure": "output", "axes": {"column": [["a", "b"], ["b", "a"]]}}, "cells differ"),
    ],
)
def test_columns__that_cannot_be_scored_are_refused(tmp_path, task, sweep, words):
    a, b = np.random.default_rng(0).normal(size=(2, 301))
    with pytest.raises(InputError, match=words):
        one_map(tmp_path, write_table(tmp_path, a=a, b=b, flat=0 * a) | task, **sweep)
