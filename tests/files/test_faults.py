"""Faults far from the top of a table, wherever they fall among its blocks."""

import pytest

from laser_rc.validation import InputError

pytestmark = pytest.mark.usefixtures("small_blocks")
VALUES = [i % 7 + 0.25 for i in range(90)]
PLACES = range(38, 60)


def table(header, row, *inserted, at=90):
    rows = [row.format(i=i, v=value) for i, value in enumerate(VALUES)]
    return "\n".join([header, *rows[:at], *inserted, *rows[at:]]) + "\n"


@pytest.mark.parametrize(
    ("header", "row", "fault", "words"),
    [
        ("t,v,w", "{i},{v},0.5", "7,0.5", "has fewer fields"),
        ("t,w,v", "{i},0.5,{v}", "7,0.5", "has a gap"),
        ("name,v", "shot{i},{v}", "Mean,3.25", "interrupts the data"),
        ("# t v", "{i} {v}", "# v t", "interrupts the data"),
        ("% t, v", "{i};{v}", "% t, phase", "interrupts the data"),
    ],
)
def test_fault__stops_the_reading_at_its_row(read, header, row, fault, words):
    assert read(table(header, row), "v") == VALUES
    for at in 5, *PLACES:
        with pytest.raises(InputError, match=rf"row {at + 2} .*{words}"):
            read(table(header, row, fault, at=at), "v")


@pytest.mark.parametrize(
    ("header", "column", "inserted"), [(",0,1", 2, ",0,1"), ("# t,v,w", "v", "# laser on again")]
)
def test_repeated_header_or_remark__is_passed_over(read, header, column, inserted):
    for at in PLACES:
        assert read(table(header, "{i},{v},0.5", inserted, at=at), column) == VALUES


@pytest.mark.parametrize(
    ("ending", "words"),
    [
        (["90,1.2e-0"], "row 92 .*may be cut off; add `last_row: 91`"),
        ([",3.25,0.5", ",1.25,0.5"], "row 92 .*footer or data; add `last_row: 91`.*`last_row: 93`"),
        (["", "0,1.5", "1,2.5"], "row 93 .*fewer fields"),
    ],
)
def test_doubtful_ending__is_left_to_the_user(read, ending, words):
    text = table("t,v,w", "{i},{v},0.5", *ending)
    with pytest.raises(InputError, match=words):
        read(text, "v")
    assert read(text, "v", last_row=91) == VALUES


def test_column__may_outlast_the_one_after_it(read):
    assert read(table("t,v,w", "{i},{v},0.5", "90,1.5", "91,2.5"), "v") == [*VALUES, 1.5, 2.5]


def test_decimal_mark__may_first_show_far_down(read):
    quiet = "t;v\n" + "".join(f"{i};{i % 3}\n" for i in range(90))
    assert read(quiet + "90;0,25\n" * 40, "v")[89:] == [2] + [0.25] * 40
    with pytest.raises(InputError, match=r"row 92: '1\.234' could have decimals or thousands"):
        read(quiet + "90;1.234\n" * 40, "v")
    assert read(quiet + "90;1.234\n" * 40, "v", decimal=",", outliers="keep")[-1] == 1234


def test_first_label__that_names_a_statistic_is_left_to_the_user(read):
    text = table("name,v", "shot{i},{v}", "Max,1.5", at=0)
    with pytest.raises(InputError, match=r"row 2 .*could be a header or data"):
        read(text, "v")
    assert read(text, "v", first_row=2) == [1.5, *VALUES]
