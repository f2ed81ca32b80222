import subprocess
import sys

import pytest

from laser_rc.files import ColumnInFile, body, columns, read_columns, read_text, tables
from laser_rc.validation import InputError

TABLE = "Run 7\nt,in,out\ns,V,V\n" + "".join(f"{i},{i}.25,{i}.5\n" for i in range(6))


def test_several_columns__come_in_the_order_asked(tmp_path):
    (tmp_path / "a.csv").write_text(TABLE.replace("\n3,", "\n\n3,"))
    out, drive, again = read_columns(ColumnInFile(path="a.csv"), tmp_path, ["out", 2, 3])
    assert out.values.tolist() == again.values.tolist() == [i + 0.5 for i in range(6)]
    assert list(drive.rows) == [4, 5, 6, 8, 9, 10]
    assert not drive.values.flags.writeable
    assert drive.summary() == (
        "a.csv: column 2 'in', rows 4 to 10 (1 without data), 6 values: 0.25, 1.25, ..., 4.25, 5.25"
    )


def test_file__is_parsed_again_only_when_it_changes(tmp_path, monkeypatch):
    class Task(ColumnInFile):
        horizon: int

    def first(horizon):
        return read_columns(Task(path="a.csv", horizon=horizon), tmp_path, [2])[0]

    monkeypatch.setattr(columns, "_CLOCK_TICK_SECONDS", 1e9)
    (tmp_path / "a.csv").write_text(TABLE)
    assert first(1) is first(2)
    (tmp_path / "a.csv").write_text(TABLE.replace("0.25", "0.75"))
    assert first(1).values[0] == 0.75


def test_path__may_begin_at_home(tmp_path, reading, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    (tmp_path / "home").mkdir()
    (tmp_path / "home/a.txt").write_text("1\n2\n")
    assert reading("~/a.txt").summary() == "~/a.txt: column 1, rows 1 to 2, 2 values: 1, 2"


@pytest.mark.parametrize(("name", "words"), [("b.csv", "No such file"), ("", "not a file")])
def test_fault__begins_with_the_path(tmp_path, reading, name, words):
    with pytest.raises(InputError, match=f"^{tmp_path / name}: .*{words}"):
        reading(name)


def test_file_or_row__past_its_limit_is_refused(tmp_path, reading, read, monkeypatch):
    with (tmp_path / "a.csv").open("wb") as file:
        file.truncate(1_000_000_001)
    with pytest.raises(InputError, match="limit of 1,000,000,000 bytes"):
        reading("a.csv")
    monkeypatch.setattr(tables, "MAX_LINE_CHARACTERS", 100)
    with pytest.raises(InputError, match="100 characters in a row"):
        read("1," * 100)


@pytest.mark.parametrize(
    "form",
    [
        "{i},{i}.5,0",
        "{i},{i}.5,,",
        "{i};{i},5;ok",
        " {i}  {i}.5 nan ",
        "\t{i}.5",
        '"{i}","{i}.5"\n',
        "2020-01-02 03:04:05,{i}.5",
    ],
)
def test_long_table__is_left_to_pandas_but_for_its_end(read, monkeypatch, form):
    by_line = []
    add_lines = body.Body.add_lines
    monkeypatch.setattr(
        body.Body, "add_lines", lambda self, text: (by_line.append(text), add_lines(self, text))
    )
    text = "".join(form.format(i=i) + "\n" for i in range(3000))
    assert read(text, 2) == [i + 0.5 for i in range(3000)]
    assert sum(map(len, by_line)) < 2 * tables.TAIL_CHARACTERS


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize(
    ("separator", "row", "words"),
    [
        (",", "70,1,070.5,0", "has 4 fields"),
        (",", "70,,0", "has a gap"),
        (",", "70,inf,0", "has a gap"),
        (",", "Mean,70.5,0", "interrupts"),
        (" ", "70.5,0", "has 2 fields"),
        (" ", "70,1,070.5,0", "has 4 fields"),
    ],
)
def test_long_table__hides_no_fault_in_its_middle(read, separator, row, words):
    rows = [row if i == 70 else f"{i},{i}.5,0" for i in range(100)]
    with pytest.raises(InputError, match=f"row 71 .*{words}"):
        read("\n".join(rows).replace(",", separator), 2)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text", ["a: 1 # µs\n", "name: Größe – I (°)\n", "t (µs),I (°)\n0,1\n", ""]
)
def test_text__is_read_in_the_encodings_that_users_meet(tmp_path, encoding, text):
    (tmp_path / "study.yaml").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "study.yaml") == text


def test_import__loads_no_parser():
    parsers = {"pandas", "scipy", "h5py", "python_calamine"}
    script = f"import sys, laser_rc.files; sys.exit(bool({parsers} & sys.modules.keys()))"
    subprocess.run([sys.executable, "-c", script], check=True)
