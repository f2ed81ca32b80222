"""Read columns from a spreadsheet's workbook, by the rules for a table of text."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from laser_rc.files.cells import possible_marks
from laser_rc.files.limits import MAX_CELLS, check_limit, check_unpacked
from laser_rc.files.names import listed, matches, position
from laser_rc.files.reading import Found
from laser_rc.files.source import Column, ColumnInFile, Wanted, named_columns
from laser_rc.files.tables import HEAD_ROWS, read_table
from laser_rc.validation import InputError

_IN_ONE_FIELD = str.maketrans('\t\r\n"', "    ")


def read_workbook(path: Path, source: ColumnInFile, columns: Wanted) -> list[Found]:
    from python_calamine import CalamineWorkbook

    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            check_unpacked(sum(member.file_size for member in archive.infolist()))
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        if source.sheet is None and len(book.sheet_names) > 1:
            name = _sheet_with_data(book, named_columns(columns))
        else:
            name = book.sheet_names[position("sheet", source.sheet, book.sheet_names)]
        rows = _rows(book, name, source.decimal)
        text = io.StringIO("".join("\t".join(row) + "\n" for row in rows))
    found = read_table(text, source.model_copy(update={"separator": "tab"}), columns)
    return [column._replace(name=f"sheet {name!r}, {column.name}") for column in found]


def _sheet_with_data(book: Any, columns: Sequence[Column]) -> str:
    """The one sheet that has numbers, or the one of those that has the wanted names."""
    wanted = [column for column in columns if isinstance(column, str)]
    with_numbers, with_names = [], []
    for name in book.sheet_names:
        top = list(islice(_rows(book, name, None), HEAD_ROWS))
        if any(possible_marks(cell) for row in top for cell in row):
            with_numbers.append(name)
            if all(any(matches(column, row) for row in top) for column in wanted):
                with_names.append(name)
    candidates = with_names or with_numbers or book.sheet_names[:1]
    if len(candidates) > 1:
        raise InputError(f"the sheets {listed(candidates)} hold numbers; choose one with `sheet:`")
    return candidates[0]


def _rows(book: Any, name: str, decimal: str | None) -> Iterator[list[str]]:
    """From cell A1, so that rows and columns have the numbers that the user sees."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    last_row, last_column = sheet.end or (0, 0)
    check_limit((last_row + 1) * (last_column + 1), MAX_CELLS, "cells in a sheet", "save it as CSV")
    for row in sheet.to_python(skip_empty_area=False, preserve_errors=True):
        yield [_spelled(cell, decimal or ".") for cell in row]


def _spelled(cell: Any, decimal: str) -> str:
    if not isinstance(cell, float):
        return str(getattr(cell, "value", cell)).translate(_IN_ONE_FIELD)  # an error has a value
    text = repr(cell).removesuffix(".0")
    # A fourth decimal keeps 1.234 from being taken for thousands.
    return (text + "0" if text[-4:-3] == "." and "e" not in text else text).replace(".", decimal)
