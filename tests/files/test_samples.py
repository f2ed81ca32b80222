"""Made-up files in the shape of those that instruments and archives write."""

from pathlib import Path

import pytest

from laser_rc.validation import InputError

SAMPLES = Path(__file__).parent / "samples"
VALUES = [0.12, -0.34, 0.56, 0.21, -0.43, 0.65, 0.18, -0.27]
VALUES += [0.39, -0.51, 0.07, 0.44, -0.16, 0.28, -0.62, 0.33]


def rows(form, values=VALUES, start=0):
    return "".join(form.format(i=i, t=i / 8, v=v) + "\n" for i, v in enumerate(values, start))


def labview(form, names, segments):
    text = "LabVIEW Measurement\t\nWriter_Version\t2\nMulti_Headings\tYes\n***End_of_Header***\t\n"
    size = len(VALUES) // segments
    for start in range(0, len(VALUES), size):
        text += (
            f"\t\nChannels\t1\t\nSamples\t{size}\t\nTime\t04:05:{start:02}.5\t\nX0\t{start}.0\t\n"
        )
        text += f"***End_of_Header***\t\t\n{names}\n" + rows(form, VALUES[start:][:size], start)
    return text


@pytest.mark.parametrize(
    ("name", "column"),
    [
        (name, column)
        for name, columns in {
            "flagged-tail.txt": [3],
            "pandas-default.csv": [2, "0"],
            "wavelength-header.csv": [2, "850"],
            "mask-one-row.csv": [None, 1],
            "settings-above-header.csv": ["voltage", 2],
            "scope-one-channel-settings.csv": ["CH1", 2],
            "scope-numbered-channels.csv": ["1", 2],
            "scope-start-increment.csv": ["CH1", 2],
            "labview.lvm": ["drive", 2],
            "labview-comments.lvm": ["drive", 2],
            "sparse-last-column.txt": ["light", 2],
            "fortran.dat": [2],
            "windows-western.csv": ["I (°)"],
            "matlab-v5.mat": ["drive"],
            "matlab-v73.mat": ["drive"],
            "arrays.npz": ["drive"],
            "sheet.xlsx": ["drive"],
            "arrays.h5": ["run/drive", "/run/drive"],
        }.items()
        for column in columns
    ],
)
def test_sample__gives_its_values(reading, name, column):
    assert reading(SAMPLES / name, column).values.tolist() == VALUES


@pytest.mark.parametrize("name", ["spreadsheet-error.csv", "stand-in.csv"])
def test_sample__names_the_row_and_the_keys_that_settle_it(reading, name):
    with pytest.raises(InputError, match=r"row 8 has .*`last_row: 7` or `first_row: 9`"):
        reading(SAMPLES / name, "drive")
    assert reading(SAMPLES / name, "drive", last_row=7).values.tolist() == VALUES[:6]
    assert reading(SAMPLES / name, "drive", first_row=9).values.tolist() == VALUES[7:]


def test_spaced_thousands__are_one_number_under_one_name(reading):
    values = reading(SAMPLES / "spaced-thousands.txt", 1).values.tolist()
    assert values == [round(2000 + 1000 * value) for value in VALUES]


TEKTRONIX_SETTINGS = ["Record Length,1.6e+01", "Sample Interval,4e-09", ",", "Source,CH1"]
KINDS = {
    "tektronix, settings beside the data": (
        "".join(
            f"{settings},,{line}"
            for settings, line in zip(
                TEKTRONIX_SETTINGS + [","] * 12,
                rows("  {t:.9f},  {v:.5f},").splitlines(keepends=True),
                strict=True,
            )
        ),
        [5],
    ),
    "lecroy": (
        "LECROYXY100,12345,Waveform\nSegments,1,SegmentSize,16\nSegment,TrigTime,TimeSince\n"
        "#1,24-Feb-2016 16:34:36,0\nTime,Ampl\n" + rows("{t:e},{v}"),
        ["Ampl", 2],
    ),
    "spectrum analyser, no header": (
        "Type;XY;\nVersion;1,30;\nCenter Freq;1000000;Hz\nx-Unit;Hz;\ny-Unit;dBm;\nValues;16;\n"
        + rows("{i}000;{v};").replace(".", ","),
        [2],
    ),
    "optical spectrum analyser": (
        "80CSV\n// OPTICAL SPECTRUM ANALYZER //\n25\n"
        + "".join(f'"KEY{i}",{1550 + i}.0\n' for i in range(25))
        + '"NMSK","OFF"\n\n[TRACE DATA]\n'
        + rows("15{i:02}.0000, {v:.3E}"),
        [2],
    ),
    "origin": ("Time\tLight\ns\tmW\n\tsecond run\n" + rows("{t}\t{v}"), ["Light", 2]),
    "labview in segments": (labview("{t}\t{v}", "X_Value\tdrive\tComment", 4), ["drive", 2]),
    "labview without times": (labview("\t{v}", "X_Value\tdrive\tComment", 2), ["drive", 2]),
    "labview in german": (
        labview("{t}\t{v}", "X_Value\tdrive\tComment", 1).replace(".", ","),
        ["drive", 2],
    ),
    "logs joined": (
        "t,v\n" + rows("{i},{v}", VALUES[:9]) + "t,v\n" + rows("{i},{v}", VALUES[9:]),
        ["v", 2],
    ),
    "archive": (
        "# Monthly means, 1958 onwards\n#\n#year month  mean\n" + rows(" 1958 {i:5} {v:7.2f}"),
        ["mean", 3],
    ),
    "logger with dates": (
        "Interval,60\nwhen,level\n" + rows("2020-01-02 03:{i:02}:00,{v}") + "Samples,16\n",
        ["level", 2],
    ),
    "dates, spaces and decimal commas": (rows("02/01/2020 03:{i:02} {v}").replace(".", ","), [3]),
    "names with spaces": (
        "time (s)  drive current (mA)\n" + rows("{t}  {v}"),
        ["drive current (mA)", 2],
    ),
    "units in brackets": ("time [s] drive [mA]\n" + rows("{t} {v}"), ["drive [mA]", 2]),
    "labelled rows": ("name,v\n" + rows("point {i},{v}") + "Mean,0.05\n", ["v", 2]),
    "statistics below": ("t;v\n" + rows("{i};{v}") + "Mittelwert;0.05\nMax;0.65\n", ["v", 2]),
    "excel's hint": ("sep=;\nt;v\n" + rows("{i};{v}"), ["v", 2]),
    "pandas, one row": (",".join(["", *map(str, range(16))]) + "\n0," + str(VALUES)[1:-1], [None]),
    "labelled mask": ("mask " + " ".join(map(str, VALUES)), [None]),
    "decimal commas and words": (rows("{v} ok {i}").replace(".", ","), [1]),
    "date as a title": ("2020-01-02\n\n" + rows("03:{i:02}:00,{v}"), [2]),
    "sparse first column": ("year,v\n" + rows(",{v}").replace(",", "2001,", 1), ["v", 2]),
    "settings with colons": ("Points: 16\nOffset: 0.1\nData:\n" + rows("{v}"), [None]),
    "commented header, repeated": (
        "# t,v\n" + rows("{i},{v}", VALUES[:9]) + "# t,v\n" + rows("{i},{v}", VALUES[9:]),
        ["v"],
    ),
    "second table": ("a,b\n1,2\n3,4\n\nt,v\n" + rows("{i},{v}"), ["v"]),
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("in_blocks", [False, True])
def test_kind_of_file__gives_its_values(read, request, kind, in_blocks):
    if in_blocks:
        request.getfixturevalue("small_blocks")
    text, columns = KINDS[kind]
    for column in columns:
        assert read(text, column) == VALUES
