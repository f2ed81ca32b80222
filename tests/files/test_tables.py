import pytest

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
    "full width": CLEAN.replace("0.5", "０．５"),
    "rules": CLEAN.replace("\n1", "\n------\n1").replace("\n4", "\n######\n4") + "#END\n",
    "typeset minus": CLEAN.replace("-", "−").replace("0.003", "3E-03"),
}


@pytest.mark.parametrize("form", AS_SAVED)
@pytest.mark.parametrize("column", ["voltage", 2])
def test_table__reads_the_same_however_it_was_saved(read, form, column):
    assert read(AS_SAVED[form], column) == VALUES


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252", "cp1251"])
def test_table__reads_in_other_encodings(read, encoding):
    assert read(AS_SAVED["units row"], "voltage", encoding=encoding) == VALUES


@pytest.mark.parametrize(
    "text", ["0.5\n-1.25\n1200.5\n0.003\n7", "My laser\nvolts\n0,5\n-1,25\n1200,5\n0,003\n7\n"]
)
def test_single_column__needs_no_column(read, text):
    assert read(text) == VALUES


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
        ("drive\nabout 0.5\n0.25\n0.75\n", None, "row 2 .* could be a header or data"),
        ("drive\n0.5\n0.25\n0.75 V\n", None, "row 4 .* could be a footer or data"),
        (CLEAN.replace("1,0.5", "oops,0.5"), 2, "row 2 .* could be a header or data"),
        (CLEAN.replace("5,7", "oops,7"), 2, "row 6 .* could be a footer or data"),
        (CLEAN + "6\n", 2, "row 7 has a gap"),
        (CLEAN.replace("0.003", "1e39"), 2, "row 5 has a value that is too large"),
        (CLEAN.replace("0.003", "1e999"), 2, "row 5 has a number that is too large"),
        ("1\t0.5\n2\t0,25\n3\t0.75\n", 2, "row 2 .* another `decimal:` mark"),
        ("a\0b\0\n", None, "neither text"),
        ("v\n1\n-1\n-999\n1\n-1\n", None, "row 4 has -999"),
        (",0.0\n0,0.5\n1,0.25\n", 2, "row 1 .* could be a header or data"),
        ("0.5,1\n0.25,2\n\n0.75,\n", 1, "row 4 .* could be a footer or data"),
        ("".join(f"{i},{i}\n" for i in range(9000)) + "x,9000", 2, "row 9001 .* footer or data"),
        (",0.5,0.25", None, "row 1 has a gap"),
        ("about 0.5,0.25,0.75", None, "row 1 has a value that is not a number"),
        ("1 0.5\n2 0.25\n3 0.75\n3 rows\n", 1, "row 4 .* could be a footer or data"),
        ("Run 7\n\na 1\nb 2\nc 3\n", 2, "row 1 .* could be a header or data"),
        ("", None, "no text"),
        ("only\nwords\n", None, "no rows of numbers"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_table__names_the_file_the_row_and_the_cause(read, text, column, words):
    with pytest.raises(InputError, match=f"trace.csv: .*{words}"):
        read(text, column)


@pytest.mark.parametrize(
    "error",
    ["#NV", "#DIV/0!", "#¡VALOR!", "#¿NOMBRE?", "#ЗНАЧ!", "#Н/Д", "#YOK", "Err:502", "#####"],
)
@pytest.mark.parametrize("row", [1, 3, 5])
@pytest.mark.parametrize("others", ["", ";7"])
def test_spreadsheet_error__is_never_a_comment_header_or_footer(read, error, row, others):
    cells = ["0,5", "-0,25", "-0,75", "2,5"]
    cells.insert(row - 1, error)
    with pytest.raises(InputError, match=f"row {row} has a gap"):
        read("".join(f"{cell}{others}\n" for cell in cells), 1)


DECIMALS = "0.5,0.25\n1.5,0.75\n2.5,0.35\n3.5,0.45\n"


@pytest.mark.parametrize(
    ("text", "column", "words", "keys", "values"),
    [
        ("1,5\n2,25\n", 1, "`separator: ','`", {"separator": ","}, [1, 2]),
        ("1,5\n2,25\n", 1, "`decimal:`", {"decimal": ","}, [1.5, 2.25]),
        ("1,5\n2,25\n", 1, "`decimal:`", {"decimal": "."}, [1, 2]),
        ("2 120\n1 660\n", 1, "2120 or several columns", {"separator": "none"}, [2120, 1660]),
        ("2 120\n1 660\n", 1, "`separator: space`", {"separator": "space"}, [2, 1]),
        ("1;1,234\n2;2,345\n", 2, "`decimal: '.'`", {"decimal": "."}, [1234, 2345]),
        ("0,1\n" + DECIMALS, 2, "`first_row: 2`", {"first_row": 2}, [0.25, 0.75, 0.35, 0.45]),
        ("0,1\n" + DECIMALS, 2, "`first_row: 1`", {"first_row": 1}, [1, 0.25, 0.75, 0.35, 0.45]),
        ("0,850\n" + DECIMALS, "850", "`first_row: 2`", {"first_row": 2}, [0.25, 0.75, 0.35, 0.45]),
        (DECIMALS + ",1.8\n", 2, "`last_row: 4`", {"last_row": 4}, [0.25, 0.75, 0.35, 0.45]),
        (DECIMALS + "x,0.5\n", 2, "`last_row: 5`", {"last_row": 5}, [0.25, 0.75, 0.35, 0.45, 0.5]),
        (DECIMALS + "\nTrace B\n1.5,7\n", 2, "`first_row: 7`", {"first_row": 7}, [7]),
        (DECIMALS, None, "`column:`", {"first_row": 2, "last_row": 2}, [1.5, 0.75]),
    ],
)
def test_ambiguity__is_settled_by_the_key_that_its_message_names(
    read, text, column, words, keys, values
):
    with pytest.raises(InputError, match=words):
        read(text, column)
    assert read(text, column, **keys) == values


@pytest.mark.parametrize("first_row", [4, 3001])
def test_part_of_a_table__keeps_its_header(read, first_row):
    text = "Run 7\nt,v\n" + "".join(f"{row / 2},{row}\n" for row in range(3, 4000))
    part = read(text, "v", first_row=first_row, last_row=first_row + 2)
    assert part == [first_row, first_row + 1, first_row + 2]


@pytest.mark.parametrize("stand_in", [-999, -99.99, 9999, -8888, 9.91e37, -32768, 1e20, -1])
def test_stand_in__stops_the_reading_unless_it_is_kept(read, stand_in):
    values = [3.5 + 7 * i % 100 for i in range(20)]
    values[4:6] = stand_in, stand_in
    text = "\n".join(map(str, values))
    with pytest.raises(InputError, match=r"row 5 .*stand-in.*`outliers: keep`.*`first_row: 7`"):
        read(text)
    assert read(text, outliers="keep") == values


@pytest.mark.parametrize(
    "values",
    [
        [1, -1, 1, 1, -1, -1] * 3,
        [0, 999, 0, 0, 999] * 3,
        [0.1, 0.2, 0.15, 40.5, 0.12, 0.11] * 3,
        list(range(900, 1000)),
        [10.0**i for i in range(15)],
    ],
)
def test_levels_spikes_and_ramps__are_no_stand_ins(read, values):
    assert read("\n".join(map(str, values))) == values
