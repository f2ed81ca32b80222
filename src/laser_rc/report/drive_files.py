"""Write a drive for a waveform generator."""

from pathlib import Path

import scipy.io

from laser_rc.report.export import drafting, for_matlab
from laser_rc.study.drives import Drive
from laser_rc.validation import InputError

_ROWS_AT_ONCE = 1 << 16


def write_drive(drive: Drive, target: Path) -> None:
    """Time and value, as `.csv` or `.mat`. Never overwrites."""
    if target.suffix not in (".csv", ".mat"):
        raise InputError(f"{target}: end the name of a drive in .csv or .mat")
    with drafting(target) as draft:
        (_write_csv if target.suffix == ".csv" else _write_matlab)(drive, draft)


def _write_csv(drive: Drive, path: Path) -> None:
    with path.open("w", encoding="ascii") as file:
        file.write("time,value\n")
        for first in range(0, len(drive.values), _ROWS_AT_ONCE):
            times, values = drive.times(first, _ROWS_AT_ONCE), drive.values[first:][:_ROWS_AT_ONCE]
            file.writelines(map("{:.12g},{:.9g}\n".format, times.tolist(), values.tolist()))


def _write_matlab(drive: Drive, path: Path) -> None:
    facts = {name: for_matlab(value) for name, value in drive.facts().items()}
    variables = {"time": drive.times(), "value": drive.values, "sample_rate": drive.sample_rate}
    scipy.io.savemat(path, variables | {"parameters": facts}, oned_as="column")
