"""Find what separates the fields of a text table, and split its lines."""

import csv
import re
from collections.abc import Sequence
from itertools import pairwise

from laser_rc.files.cells import is_comment, possible_marks, to_number
from laser_rc.files.source import Column, ColumnInFile
from laser_rc.validation import InputError

SPACE = " "
"""Any run of spaces and tabs."""
NONE = "\x1f"
"""A character that splits no line, for a single column."""
_NAMED = {"tab": "\t", "space": SPACE, "none": NONE}


def split(line: str, separator: str) -> list[str]:
    """The fields of a line, up to the last that is not empty."""
    if separator == SPACE:
        line = line.replace("\t", " ").strip()
    if '"' in line:
        fields = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    else:
        fields = [field for field in line.split(separator) if field or separator != SPACE]
    fields = [field.strip() for field in fields]
    while fields and not fields[-1]:
        fields.pop()
    return fields


def is_blank(line: str) -> bool:
    """Whether a line is an empty row. A lone "" is not: it is how an empty cell is written."""
    rest = line.strip(" \t\n,;|\x1a\xa0\ufeff")
    return not rest or (rest != '""' and not rest.strip('",;|\t'))


def find_separator(
    numbered: Sequence[tuple[int, str]], source: ColumnInFile, columns: Sequence[Column]
) -> str:
    """The separator that splits most rows of numbers."""
    if source.separator:
        return _NAMED.get(source.separator, source.separator)
    filled = [(n, line[:2000].strip(" \n")) for n, line in numbered if not is_blank(line)]
    lines = [line for _, line in filled]
    rows = [line for n, line in filled if n >= (source.first_row or 1) and not is_comment(line)]
    rows = [row for row in rows if re.search(r"\d", row)]
    without_label = [row for row in rows if not re.match(r'(?i)"?(?!nan|inf)[^\W\d]', row)]
    rows = without_label if len(without_label) >= min(3, len(rows) / 3) else rows
    rows = rows[len(rows) // 3 :: len(rows) // 300 + 1]  # titles and settings come early
    for separator in ";", "\t", "|", ",", SPACE:
        table = [split(row, separator) for row in rows]
        splits = (len(f) > 1 or row.endswith(separator) for f, row in zip(table, rows, strict=True))
        if 2 * sum(splits) <= len(rows):
            continue
        if separator == "," and _commas_are_in_numbers(rows, lines, source, columns):
            continue
        if separator == SPACE and _spaces_are_in_numbers(rows, lines, columns):
            continue
        if any(possible_marks(field) for fields in table for field in fields):
            return separator
    return NONE


def _header(lines: Sequence[str]) -> str | None:
    """The line above the first number, if there is one."""
    start = next((i for i, line in enumerate(lines) if possible_marks(line)), 0)
    return lines[start - 1].lstrip("#% ") if start else None


def _commas_are_in_numbers(
    rows: Sequence[str], lines: Sequence[str], source: ColumnInFile, columns: Sequence[Column]
) -> bool:
    """Whether '1,5' is one number and not two."""

    def is_number(word: str) -> bool:
        return bool(possible_marks(word)) and word == word.strip(",")

    def could_be(words: list[str]) -> bool:
        start = next((i for i, word in enumerate(words) if "," in word), None)
        if start is None:
            return all(map(is_number, words))
        has_name = any(word.isalpha() for word in words[:start])  # 'Jan 2001,5'
        return not has_name and all(is_number(word) for word in words if "," in word)

    numeric = [row.split() for row in rows if could_be(row.split())]
    only_split = (row for row in rows if "," in row and not could_be(row.split()))
    if 2 * len(numeric) <= len(rows):
        return False
    if any(all(map(possible_marks, row.split(","))) for row in only_split):
        return False
    if source.decimal == "," or any(len(words) > 1 for words in numeric):
        return True
    words = [words[0] for words in numeric]
    if source.decimal == "." and not all("." in possible_marks(word) for word in words):
        return False
    if any("," not in word or word.startswith("-0,") for word in words):
        return True
    header = _header(lines)
    if header and ("," in header or any(isinstance(column, str) for column in columns)):
        return "," not in header
    if any(column not in (None, 1) for column in columns):
        return False
    if not source.decimal and any(re.search(r",(0\d+$|\d+[eE])", word) for word in words):
        return True
    if source.decimal and None not in columns:
        return False
    raise InputError(
        f"{words[0]!r} could be one number or two; if it is one, add `separator: none` and "
        "`decimal:`; if it is two, add `separator: ','` and `column:`"
    )


def _spaces_are_in_numbers(
    rows: Sequence[str], lines: Sequence[str], columns: Sequence[Column]
) -> bool:
    """Whether '2 120' is one number and not two."""
    numeric = [row for row in rows if all(map(possible_marks, row.split()))]
    example = next((row for row in numeric if " " in row), None)
    if not example or not all(map(possible_marks, numeric)):
        return False
    names = (_header(lines) or "").casefold().split()
    wanted = [column.casefold().split() if isinstance(column, str) else [] for column in columns]
    if names and names in wanted:
        return True
    if any(column not in (None, 1) for column in columns):
        return False
    if len(names) == 1 and any(" 0" in row or " " not in row for row in numeric):
        return True
    leading = [to_number(row.split()[0], ".") for row in numeric]
    if len(leading) > 3 and all(before < after for before, after in pairwise(leading)):
        return False  # a column of times
    raise InputError(
        f"{example!r} could be the number {example.replace(' ', '')} or several columns; add "
        "`separator: none` if it is one number, or `separator: space` and `column:` if it is not"
    )
