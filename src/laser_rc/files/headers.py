"""The names of a table's columns."""

import re
from collections.abc import Sequence

from laser_rc.files.cells import Kind, is_comment, kind_of
from laser_rc.files.names import matches, position
from laser_rc.files.pattern import Pattern, Row, is_whole
from laser_rc.files.separators import SPACE, split
from laser_rc.files.source import Column

_UNIT = re.compile(
    r"[(\[].*[)\]]|-*|[pnuµμmkMG]?(s|V|A|W|m|Hz)|dBm?|°?[CK]|a\.? ?u\.?"
    r"|(?i:sec(ond)?s?|volts?|sequence)"
)


def uncommented(line: str) -> str:
    return re.sub(r"^\s*([#%]+|//) *", "", line)


def find_headers(above: Sequence[Row], pattern: Pattern, separator: str) -> list[list[str]]:
    """The rows that have a name for each column, from the data upwards."""
    headers = []
    titled = any(
        not is_comment(row.line) and len(row.fields) > pattern.numeric[-1] for row in above
    )
    widths = {len(row.fields) for row in pattern.usual}
    for row in reversed(above):
        line = uncommented(row.line)
        if separator != SPACE and len(names := split(line, separator)) > pattern.numeric[-1]:
            headers.append(names)
        # A comment need not have the data's separator.
        elif separator == SPACE or (is_comment(row.line) and row is above[-1] and not titled):
            # A name may hold spaces: 'time (s)  drive current (mA)'.
            cuts = r"\s*,\s*", r"\s{2,}|\t", r"\s+(?![\s(\[])"
            ways = [split(line, SPACE), *(re.split(cut, line.strip()) for cut in cuts)]
            ways = ways[1:] if ways[0] and ways[0][0].endswith(",") else ways
            headers += [names for names in ways if len(names) in widths][:1]
    # Units come after the names above them.
    if len(headers) > 1 and all(map(_UNIT.fullmatch, headers[0][: pattern.width])):
        headers[:2] = headers[1], headers[0]
    return headers


def renames_columns(comment: Row, header: list[str], pattern: Pattern, separator: str) -> bool:
    """Whether a comment among the data heads another table: it has some of the names, not all."""
    words = {name for name in header if kind_of(name) is Kind.WORD}
    return any(
        len(names) == len(header) and names != header and set(names) & words
        for names in find_headers([comment], pattern, separator)
    )


def find_column(
    column: Column, headers: Sequence[list[str]], width: int, pattern: Pattern
) -> tuple[int, str]:
    """The position of a column, and what to call it."""
    titles = [*(headers[0] if headers else []), *[""] * width][:width]
    if isinstance(column, str):
        titles = next((names for names in headers if matches(column, names)), titles)
    elif column is None and all(sum(map(bool, row.fields)) == 1 for row in pattern.usual):
        only = pattern.numeric[0]  # perhaps after a margin of empty columns
        column = None if any(titles[only + 1 :]) else only + 1
    index = position("column", column, titles)
    title = titles[index]
    # Where a table has no header, the row above it is a setting, such as 'Points,16'.
    is_name = (kind_of(title) is Kind.WORD and ": " not in title) or (is_whole(title) and width > 2)
    return index, f"column {index + 1}" + (f" {title!r}" if is_name or title == column else "")
