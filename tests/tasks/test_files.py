import numpy as np
import pytest

from laser_rc.tasks import make_series
from laser_rc.validation import InputError


def from_file(tmp_path, table, name="data.npy", **options):
    (np.save if name.endswith("npy") else np.savetxt)(tmp_path / name, table)
    return make_series("file", path=str(tmp_path / name), warmup=2, train=11, test=5, **options)


def test_file_task__is_scaled_by_its_training_samples_alone(tmp_path):
    u, target = from_file(tmp_path, np.arange(19) * 3 + 100)
    np.testing.assert_allclose(u, (np.arange(18) - 7) / 10, atol=1e-7)
    np.testing.assert_array_equal(target[:-1], u[1:])
    np.testing.assert_array_equal(from_file(tmp_path, np.arange(30) * 3 + 100, "data.txt").input, u)


def test_file_task__takes_a_target_column_at_the_same_row(tmp_path):
    table = np.arange(36).reshape(18, 2)
    series = from_file(tmp_path, table, column=1, target_column=2, normalise=False)
    np.testing.assert_array_equal(np.transpose(series), table)


@pytest.mark.parametrize(
    ("table", "words"),
    [
        (np.arange(18), "too few rows: it ends at row 18"),
        (np.ones(19), "rows 3 to 13: the series is constant"),
        (np.r_[1, 2, np.nan, np.arange(20)], "row 3 has a gap"),
        (np.array([{}] * 20), "not an array of numbers"),
    ],
)
def test_file_task__refuses_a_series_that_cannot_be_scored(tmp_path, table, words):
    with pytest.raises(InputError, match=f"data.npy.*{words}"):
        from_file(tmp_path, table)
