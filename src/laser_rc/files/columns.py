"""Hand a file to the reader of its format, and check and remember what comes back."""

import csv
import hashlib
import stat
import time
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from pathlib import Path

from laser_rc.files import containers
from laser_rc.files.limits import MAX_BYTES, check_limit
from laser_rc.files.reading import Found, Reading
from laser_rc.files.source import Column, ColumnInFile, Onward, Wanted
from laser_rc.files.suspects import check_values
from laser_rc.files.tables import read_table
from laser_rc.files.text import open_text
from laser_rc.files.variables import read_variables
from laser_rc.files.workbooks import read_workbook
from laser_rc.validation import InputError, located

# By first bytes, since instruments write text to '.xls', and '.mat' and '.nc' are several formats.
_CONTAINERS = {
    b"\x93NUMPY": containers.open_npy,
    b"\x89HDF": containers.open_hdf5,
    b"MATLAB 7.3 MAT": containers.open_hdf5,
    b"MATLAB 5.0 MAT": containers.open_matlab,
    b"CDF\x01": containers.open_netcdf3,
    b"CDF\x02": containers.open_netcdf3,
}
_UNMARKED_CONTAINERS = {
    ".npy": containers.open_npy,
    ".npz": containers.open_npz,
    ".h5": containers.open_hdf5,
    ".hdf5": containers.open_hdf5,
    ".mat": containers.open_matlab,
}
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_CLOCK_TICK_SECONDS = 3


def read_columns(source: ColumnInFile, folder: Path, columns: Sequence[Column]) -> list[Reading]:
    """Read `columns`, each a name or a number from 1, from a file that is relative to `folder`.

    None stands for a file's only column, or its only row. Any fault is an `InputError` that
    begins with the path.
    """
    return _read_with(_read, source, folder, tuple(columns))


def read_long_column(source: ColumnInFile, folder: Path) -> Reading:
    """The source's own column, which is not remembered, since it may take a gigabyte."""
    return _read_with(_read.__wrapped__, source, folder, (source.column,))[0]


def read_matrix(source: ColumnInFile, folder: Path, count: int) -> list[Reading]:
    """All columns of a table or a matrix, or up to `count` from the source's own column."""
    return _read_with(_read.__wrapped__, source, folder, Onward(source.column, count))


def _read_with(
    read: Callable[..., list[Reading]], source: ColumnInFile, folder: Path, columns: Wanted
) -> list[Reading]:
    try:
        path = folder / Path(source.path).expanduser()
    except RuntimeError:
        raise InputError(f"{source.path}: there is no such home folder; check the path") from None
    # A task's other keys, such as its horizon, must not make it another source.
    keys = {key: getattr(source, key) for key in ColumnInFile.model_fields if key != "column"}
    with located(str(path)):
        try:
            return list(read(ColumnInFile(**keys), path, columns, _version(path)))
        except OSError as error:
            raise InputError(f"{error.strerror}; check the path") from None
        except csv.Error as error:
            raise InputError(f"{error}; check its quotes") from None


def _version(path: Path) -> Hashable:
    """Something that changes whenever the file does."""
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise InputError("this is not a file; check the path")
    check_limit(status.st_size, MAX_BYTES, "bytes")
    content = None
    # A second change within one tick of the file system's clock would leave the times alone.
    if time.time() - status.st_ctime < _CLOCK_TICK_SECONDS:
        with path.open("rb") as file:
            content = hashlib.file_digest(file, "sha1").digest()
    times = status.st_mtime_ns, status.st_ctime_ns
    return status.st_dev, status.st_ino, status.st_size, times, content


@lru_cache(maxsize=2)  # an axis of horizons asks for the same columns many times
def _read(source: ColumnInFile, path: Path, columns: Wanted, version: Hashable) -> list[Reading]:
    readings = []
    for column in _parse(path, source, columns):
        check_values(column, keep_outliers=source.outliers == "keep")
        column.values.flags.writeable = False
        readings.append(Reading(source.path, *column))
    return readings


def _parse(path: Path, source: ColumnInFile, columns: Wanted) -> list[Found]:
    with path.open("rb") as file:
        start = file.read(512)
    container = next((opens for mark, opens in _CONTAINERS.items() if start.startswith(mark)), None)
    if not container and b"\0" in start:
        container = _UNMARKED_CONTAINERS.get(path.suffix.lower())
    if not container and not start.startswith(_WORKBOOKS):
        with open_text(path) as text:
            return read_table(text, source, columns)
    try:
        if not container:
            return read_workbook(path, source, columns)
        with container(path) as variables:
            return read_variables(variables, source, columns)
    except (InputError, ImportError):
        raise
    except Exception as error:  # each library has many ways to fail on a damaged file
        raise InputError(
            f"it is damaged, or in a format that cannot be read ({error!s:.100}); save it again"
        ) from error
