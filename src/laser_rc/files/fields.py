"""Count the fields of each line, which pandas does not check when it reads only some columns."""

import numpy as np
from numpy.typing import NDArray

from laser_rc.files.separators import SPACE

Flags = NDArray[np.bool_]
Counts = NDArray[np.intp]


def count_fields(lines: bytes, separator: str, width: int) -> Counts:
    """Separators at the end of a line make no fields beyond `width`."""
    characters = np.frombuffer(lines, np.uint8)
    ends = _positions(characters == ord("\n"))
    if separator == SPACE:
        is_printed = characters > ord(" ")
        return _count_by_line(is_printed[:-1] > is_printed[1:], ends)
    is_separator = characters == ord(separator)
    counts = _count_by_line(is_separator, ends) + (np.diff(ends, prepend=-1) > 1)
    padded = np.flatnonzero(counts > width)
    while padded.size:
        ends[padded] -= 1
        padded = padded[is_separator[ends[padded]]]
        counts[padded] -= 1
        padded = padded[counts[padded] > width]
    return counts


def _positions(flags: Flags) -> Counts:
    """As `flatnonzero`, which is slow for rare flags. Those are searched eight at a time."""
    packed = np.packbits(flags, bitorder="little")
    filled = np.flatnonzero(packed > 0)
    if len(filled) < np.count_nonzero(flags):
        return np.flatnonzero(flags)
    return 8 * filled + np.bitwise_count(packed.take(filled) - 1)


def _count_by_line(flags: Flags, ends: Counts) -> Counts:
    """The flags from each end to the next, counted 64 at a time."""
    packed = np.packbits(flags, bitorder="little")
    words = np.append(packed, np.zeros(8 - len(packed) % 8, np.uint8)).view("<u8")
    word = ends >> 6
    beyond = np.bitwise_count(words.take(word) >> (ends & 63).view(np.uint64))
    return np.diff(np.bitwise_count(words).cumsum(dtype=np.intp).take(word) - beyond, prepend=0)
