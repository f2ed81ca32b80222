import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from laser_rc.files.tables import read_column
from laser_rc.tasks import make_series
from laser_rc.validation import InputError

CLEAN = "time,voltage\n1,0.5\n2,-1.25\n3,1200.5\n4,0.003\n5,7\n"
VALUES = [0.5, -1.25, 1200.5, 0.003, 7]
AS_SAVED = {
    "clean": CLEAN,
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n").rstrip(),
    "old mac": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "aligned": CLEAN.replace(",", "    ").replace("\n", " \n  "),
    "german": CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
    "spaces and decimal commas": CLEAN.replace(",", " ").replace(".", ","),
    "quoted thousands": CLEAN.replace("1200.5", '"1,200.5"'),
    "capitals": CLEAN.replace("voltage", ' "Voltage" '),
    "title": "Scope trace, 2 channels, 2026\nRun 7,\n\n" + CLEAN,
    "units row": CLEAN.replace("voltage\n", "voltage\ns,µV\n"),
    "no units": CLEAN.replace("voltage\n", "voltage\n-,-\n"),
    "commented header": "# made by savetxt\n# " + CLEAN,
    "empty rows": CLEAN.replace("\n3", "\n\n,\n3") + ",\n\n",
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "footer": CLEAN + "End of data\n",
    "typeset minus": CLEAN.replace("-", "−").replace("0.003", "3E-03"),
}


def read(tmp_path, text, *options, encoding="utf-8"):
    path = tmp_path / "trace.csv"
    path.write_bytes(text.encode(encoding))
    return read_column(path, *options)[0].tolist()


@pytest.mark.parametrize("form", AS_SAVED)
@pytest.mark.parametrize("column", ["voltage", 2])
def test_table__reads_the_same_however_it_was_saved(tmp_path, form, column):
    assert read(tmp_path, AS_SAVED[form], column) == VALUES


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_table__reads_in_other_encodings(tmp_path, encoding):
    assert read(tmp_path, AS_SAVED["units row"], "voltage", encoding=encoding) == VALUES


@pytest.mark.parametrize(
    "text", ["0.5\n-1.25\n1200.5\n0.003\n7", "My laser\nvolts\n0,5\n-1,25\n1200,5\n0,003\n7\n"]
)
def test_single_column__needs_no_column(tmp_path, text):
    assert read(tmp_path, text) == VALUES


@given(
    st.lists(st.floats(-1e30, 1e30), min_size=3, max_size=30),
    st.sampled_from([",", ";", "\t", " ", "|"]),
    st.sampled_from(["", "a{0}b\n", "Title\n\na{0}b\n"]),
)
@settings(derandomize=True, deadline=None, database=None)
def test_numbers__survive_being_written_and_read(tmp_path_factory, values, separator, head):
    rows = "".join(f"{value:.17e}{separator}{row}\n" for row, value in enumerate(values))
    assert read(tmp_path_factory.getbasetemp(), head.format(separator) + rows, 1) == values


@pytest.mark.parametrize(
    ("text", "column", "words"),
    [
        (CLEAN.replace("-1.25", ""), 2, "row 3 has a gap"),
        (CLEAN.replace("0.5", "NaN", 1), 2, "row 2 has a gap"),
        (CLEAN.replace(",7", ","), 2, "row 6 has a gap"),
        (CLEAN.replace("0.5", "oops", 1), 2, "row 2 has a value that is not a number"),
        (CLEAN.replace(",7", ",oops"), 2, "row 6 has a value that is not a number"),
        (CLEAN.replace("0.003", "0.0o3"), 2, "row 5 has a value that is not a number"),
        (CLEAN.replace(",", " ").replace("3 1200.5", "1200.5"), 1, "row 4 has 1 fields"),
        (CLEAN.replace("1200.5", "1,200.5"), 2, "row 4 has 3 fields"),
        ("1;oops;3\n4;5;6\n7;8;9\n", 2, "row 1 has a value that is not a number"),
        ("NA\n1\n2\n3\n", None, "row 1 has a gap"),
        ('1\n""\n2\n3\n', None, "row 2 has a gap"),
        ("1\n#N/A\n2\n3\n", None, "row 2 has a gap"),
        ("1,5\n2,25\n3,5\n", 1, "could be one number or two"),
        ("a;b\n1;1,234\n2;2,345\n", 2, "could have decimals or thousands"),
        (CLEAN, None, "it has 2 columns"),
        (CLEAN, 3, "there is no column 3"),
        (CLEAN, "voltag", "did you mean 'voltage'"),
        ("v,v\n1.5,2\n3,4\n", "v", "2 columns are named"),
        ("", None, "no text"),
        ("only\nwords\n", None, "no rows of numbers"),
    ],
)
def test_table__names_the_file_the_row_and_the_cause(tmp_path, text, column, words):
    with pytest.raises(InputError, match=f"trace.csv: .*{words}"):
        read(tmp_path, text, column)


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
