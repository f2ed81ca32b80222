import zipfile
from pathlib import Path

import h5py
import numpy as np
import pytest
import scipy.io
import xarray as xr

from laser_rc.files import limits, workbooks
from laser_rc.validation import InputError

SAMPLES = Path(__file__).parent / "samples"
TABLE = np.array([[11.0, 12, 13], [21, 22, 23], [31, 32, 33], [41, 42, 43]])
DRIVE = [0.5, -0.25, 0.75]


def save_hdf5(path, arrays):
    with h5py.File(path, "w") as file:
        file.update(arrays)


def save_matlab_73(path, arrays):
    with h5py.File(path, "w", userblock_size=512) as file:
        for name, array in arrays.items():
            file[name] = np.atleast_2d(array).T
            file[name].attrs["MATLAB_class"] = np.bytes_("double")
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file")


def save_netcdf(path, arrays, engine="h5netcdf", **options):
    dims = {1: ("time",), 2: ("sample", "node")}
    dataset = xr.Dataset({name: (dims[np.ndim(array)], array) for name, array in arrays.items()})
    dataset.to_netcdf(path, engine=engine, **options)


SAVERS = {
    "a.npz": lambda path, arrays: np.savez_compressed(path, **arrays),
    "a.h5": save_hdf5,
    "v4.mat": lambda path, arrays: scipy.io.savemat(path, arrays, format="4"),
    "v7.mat": lambda path, arrays: scipy.io.savemat(path, arrays, do_compression=True),
    "v73.mat": save_matlab_73,
    "v4.nc": save_netcdf,
    "v3.nc": lambda path, arrays: save_netcdf(path, arrays, engine="scipy"),
}


@pytest.mark.parametrize("name", SAVERS)
def test_arrays__are_chosen_by_name_and_their_columns_by_number(tmp_path, reading, name):
    SAVERS[name](tmp_path / name, {"drive": np.array(DRIVE), "table": TABLE})
    assert reading(name, "Drive").values.tolist() == DRIVE
    part = reading(name, "table/2", first_row=2, last_row=3)
    assert (part.values.tolist(), list(part.rows)) == ([22, 32], [2, 3])
    for column, words in [
        ("light", "`column:` can be '(drive|table)', '(drive|table)'$"),
        (None, "it holds .*'drive'.*; give `column:`"),
        ("table", "4 rows and 3 columns.*`column: table/1`"),
        ("table/4", "there is no column 4; it has 3"),
    ]:
        with pytest.raises(InputError, match=words):
            reading(name, column)


@pytest.mark.parametrize("name", SAVERS)
def test_only_array__needs_no_name_and_is_refused_once_cut_short(tmp_path, reading, name):
    path = tmp_path / name
    SAVERS[name](path, {"table": TABLE})
    assert reading(name, 3).values.tolist() == [13, 23, 33, 43]
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(InputError, match="damaged"):
        reading(name, 3)


def test_matlab__has_structs_cells_and_settings(tmp_path, reading):
    run = {"drive": DRIVE, "gain": 2.0, "note": "text", "trials": np.array([DRIVE, [1, 2]], object)}
    scipy.io.savemat(tmp_path / "a.mat", {"run": run})
    for column in "run/drive", "run.drive", "run/trials/1":
        assert reading("a.mat", column).values.tolist() == DRIVE


def test_matlab_73__has_cells(tmp_path, reading):
    save_matlab_73(tmp_path / "a.mat", {"#refs#/a": [1.0, 2.0], "#refs#/b": DRIVE})
    with h5py.File(tmp_path / "a.mat", "r+") as file:
        cells = [[file[f"#refs#/{name}"].ref] for name in "ab"]
        file.create_dataset("trials", data=cells, dtype=h5py.ref_dtype)
        file["trials"].attrs["MATLAB_class"] = np.bytes_("cell")
    assert reading("a.mat", "trials/2").values.tolist() == DRIVE
    with pytest.raises(InputError, match="it holds 'trials/1', 'trials/2'"):
        reading("a.mat")


def test_records__are_chosen_by_field(tmp_path, reading):
    records = np.rec.fromarrays([[1, 2, 3], DRIVE], names="step,drive")
    np.save(tmp_path / "a.npy", records)
    save_hdf5(tmp_path / "a.h5", {"log": records})
    assert reading("a.npy", "drive").values.tolist() == DRIVE
    assert reading("a.h5", "log/drive").values.tolist() == DRIVE


@pytest.mark.parametrize("engine", ["h5netcdf", "scipy"])
def test_netcdf__is_unpacked_and_its_fill_value_is_a_gap(tmp_path, reading, engine):
    packing = {"dtype": "int16", "scale_factor": 0.25, "add_offset": 1.0, "_FillValue": 7}
    save_netcdf(tmp_path / "a.nc", {"v": [*DRIVE, np.nan]}, engine, encoding={"v": packing})
    with pytest.raises(InputError, match=r"row 4 has a gap.*`last_row: 3`"):
        reading("a.nc", "v")
    assert reading("a.nc", "v", last_row=3).values.tolist() == DRIVE


@pytest.mark.parametrize(
    "array", [np.ones(3, complex), np.ones((2, 2, 2)), np.ones(0), np.ones(())]
)
def test_array__must_be_rows_of_real_numbers(tmp_path, reading, array):
    np.save(tmp_path / "a.npy", array)
    with pytest.raises(InputError, match="give rows of real numbers"):
        reading("a.npy")


class Marker:
    """Makes a file when it is unpickled."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize(("name", "save"), [("a.npy", np.save), ("a.npz", np.savez)])
def test_objects__are_never_unpickled(tmp_path, reading, name, save):
    save(tmp_path / name, np.array([Marker(tmp_path / "unpickled")] * 2))
    with pytest.raises(InputError, match="numbers"):
        reading(name)
    assert not (tmp_path / "unpickled").exists()


@pytest.mark.parametrize("name", ["a.npz", "v7.mat"])
def test_compressed_file__is_refused_by_its_unpacked_size(tmp_path, reading, monkeypatch, name):
    SAVERS[name](tmp_path / name, {"drive": np.zeros(10_000)})
    monkeypatch.setattr(limits, "MAX_BYTES", 50_000)
    with pytest.raises(InputError, match="50,000 bytes when unpacked"):
        reading(name)


def test_huge_dataset__is_read_only_in_part(tmp_path, reading):
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file.create_dataset("drive", (10**12,), float, chunks=(100,))[:3] = DRIVE
    with pytest.raises(InputError, match=r"past the limit.*`last_row:`"):
        reading("a.h5")
    assert reading("a.h5", last_row=3).values.tolist() == DRIVE


def save_workbook(path, sheets):
    """`sheets` maps a name to its cells, such as {"A1": 0.5}."""

    def cell(place, value):
        if not isinstance(value, str):
            return f'<c r="{place}"><v>{value}</v></c>'
        if value.startswith("#"):
            return f'<c r="{place}" t="e"><v>{value}</v></c>'
        return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>'

    with zipfile.ZipFile(SAMPLES / "sheet.xlsx") as sample, zipfile.ZipFile(path, "w") as book:
        for name in "[Content_Types].xml", "_rels/.rels":
            book.writestr(name, sample.read(name))
        listed = links = ""
        for i, (name, cells) in enumerate(sheets.items(), 1):
            listed += f'<sheet name="{name}" sheetId="{i}" r:id="s{i}"/>'
            links += (
                f'<Relationship Id="s{i}" Type="{RELATION}/worksheet" Target="worksheets/{i}.xml"/>'
            )
            rows = "".join(f'<row r="{at[1:]}">{cell(at, v)}</row>' for at, v in cells.items())
            sheet = f"<sheetData>{rows}</sheetData>"
            book.writestr(f"xl/worksheets/{i}.xml", f"<worksheet>{sheet}</worksheet>")
        workbook = f'<workbook xmlns:r="{RELATION}"><sheets>{listed}</sheets></workbook>'
        book.writestr("xl/workbook.xml", workbook)
        book.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")


RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
CELLS = {"B2": "drive", "B3": 1.234, "B4": 5, "B5": -0.125}


@pytest.mark.parametrize("column", [None, "drive", 2])
@pytest.mark.parametrize("decimal", [None, ","])
def test_workbook__has_the_rows_and_columns_that_the_user_sees(tmp_path, reading, column, decimal):
    save_workbook(tmp_path / "a.xlsx", {"notes": {"A1": "by me"}, "data": CELLS})
    assert reading("a.xlsx", column, decimal=decimal).summary() == (
        "a.xlsx: sheet 'data', column 2 'drive', rows 3 to 5, 3 values: 1.234, 5, -0.125"
    )


def test_workbook__asks_which_sheet(tmp_path, reading):
    save_workbook(tmp_path / "a.xlsx", {"Mon": CELLS, "Tue": CELLS | {"B4": 6}})
    with pytest.raises(InputError, match="'Mon', 'Tue' hold numbers; choose one with `sheet:`"):
        reading("a.xlsx", "drive")
    assert [reading("a.xlsx", sheet=sheet).values[1] for sheet in (1, "tue")] == [5, 6]


def test_workbook__keeps_an_error_in_its_last_row(tmp_path, reading):
    save_workbook(tmp_path / "a.xlsx", {"data": CELLS | {"B6": "#DIV/0!"}})
    with pytest.raises(InputError, match=r"row 6 has a gap .'#DIV/0!'"):
        reading("a.xlsx")


def test_workbook__with_a_far_stray_cell_is_refused(tmp_path, reading, monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_CELLS", 1000)
    save_workbook(tmp_path / "a.xlsx", {"data": CELLS | {"Z99": 1}})
    with pytest.raises(InputError, match="cells in a sheet"):
        reading("a.xlsx")
