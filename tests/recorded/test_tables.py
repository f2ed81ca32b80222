import numpy as np
import pandas as pd
import pytest
import scipy.io

import laser_rc
from laser_rc.validation import InputError
from tests.recorded.bench import NODES, laser_run, read


def states_in(path, **settings):
    return laser_rc.simulate(laser_run()[0], model="recorded", path=path, **settings).values


def test_table__is_read_from_every_format_and_sets_nodes(tmp_path):
    u, responses = laser_run()
    np.savetxt(tmp_path / "bare.txt", responses)
    scipy.io.savemat(tmp_path / "run.mat", {"input": u, "response": responses})
    np.save(tmp_path / "timed.npy", np.c_[np.arange(len(u)), responses, u])
    table = pd.DataFrame(responses).add_prefix("node ").assign(input=u)
    table.to_csv(tmp_path / "pandas.csv", sep=";", decimal=",")
    for name, settings in {
        "bare.txt": {},
        "run.mat": {"column": "response"},
        "timed.npy": {"column": 2, "nodes": NODES},
        "pandas.csv": {"column": "node 0", "nodes": NODES},
    }.items():
        np.testing.assert_array_equal(states_in(tmp_path / name, **settings), responses)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda r: r[:-1], "too short: it has 929 rows"),
        (lambda r: r[:, 1:], "15 columns of numbers, but nodes is 16"),
        (lambda r: np.c_[np.arange(len(r)), r[:, 1:]], "only rises"),
        (lambda r: r.T, "transpose it"),
        (lambda r: r[::-1], "does not match the input"),
        (lambda r: np.roll(r, -1, axis=0), "input of 1 sample later"),
        (lambda r: np.r_[r[:2], r], "add `first_row: 3`"),
        (np.ones_like, "does not match the input"),
    ],
)
def test_wrong_table__is_refused(tmp_path, change, words):
    u, responses = laser_run()
    with pytest.raises(InputError, match=words):
        read(tmp_path, change(responses), u, sample_rate=None)


def test_recording__cannot_be_driven_in_pieces():
    with pytest.raises(InputError, match="piece by piece"):
        laser_rc.start(input_peak=1, model="recorded", path="scope.csv").advance([0.1])
