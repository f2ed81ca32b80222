"""How much is read, so that a wrong path or a huge file is refused before it fills the memory."""

from laser_rc.validation import InputError

MAX_BYTES = 1_000_000_000
"""Of a file, and of what is unpacked from it."""
MAX_VALUES = 100_000_000
"""Of one column."""
MAX_CELLS = 20_000_000
"""Of one sheet, which is held in memory with its empty cells."""
MAX_LINE_CHARACTERS = 10_000_000
MAX_TEXT_ROWS = 100_000
"""Above the data, or below it."""


def check_limit(amount: int, limit: int, what: str, fix: str = "save a part of it") -> None:
    if amount > limit:
        raise InputError(f"it is past the limit of {limit:,} {what}; {fix}")


def check_unpacked(size: int) -> None:
    check_limit(size, MAX_BYTES, "bytes when unpacked")


def check_count(values: int) -> None:
    check_limit(values, MAX_VALUES, "values in a column", "read a part with `last_row:`")
