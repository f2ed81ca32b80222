"""Read columns from a table of text, a block at a time."""

import io
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain
from typing import TextIO

from laser_rc.files.blocks import Plain, parse_plain
from laser_rc.files.body import Body
from laser_rc.files.cells import is_comment
from laser_rc.files.layout import find_layout
from laser_rc.files.limits import MAX_LINE_CHARACTERS, MAX_TEXT_ROWS, check_limit
from laser_rc.files.reading import Found
from laser_rc.files.separators import is_blank
from laser_rc.files.source import ColumnInFile, Wanted
from laser_rc.machine import usable_cores
from laser_rc.validation import InputError

BLOCK_CHARACTERS = 1 << 22
_MOST_THREADS = 8
TAIL_CHARACTERS = 2000
"""So much of a file's end is always read line by line, since a footer may pass for data."""
HEAD_ROWS, HEAD_CHARACTERS = 2000, 250_000
"""The layout is found from so much of the top, not counting comments."""


def read_table(file: TextIO, source: ColumnInFile, columns: Wanted) -> list[Found]:
    blocks = _blocks(file, source.last_row)
    head, rest = _head(blocks, source.first_row or 1)
    layout = find_layout(head, source, columns)
    body = Body(layout)
    held = "".join(line for number, line in head if number >= layout.first_row)
    threads = min(usable_cores(), _MOST_THREADS)
    parsing: deque[tuple[str, Future[Plain | None]]] = deque()

    def take(leaving: int) -> None:
        while len(parsing) > leaving:
            text, parsed = parsing.popleft()
            body.add_block(text, parsed.result())

    with ThreadPoolExecutor(threads) as pool:

        def hand_over(whole: str) -> None:
            if whole:
                parsing.append((whole, pool.submit(parse_plain, whole, body.layout)))
                take(leaving=threads)

        for block in chain([rest], blocks):
            if len(block) >= TAIL_CHARACTERS:
                hand_over(held)
                held = ""
            held += block
        cut = held.rfind("\n", 0, max(len(held) - TAIL_CHARACTERS, 0)) + 1
        hand_over(held[:cut])
        take(leaving=0)
    body.add_lines(held[cut:])
    return body.finish(may_have_footer=body.next_row - 1 != source.last_row)


def _blocks(file: TextIO, last_row: int | None) -> Iterator[str]:
    """Whole lines, each with its newline, as far as `last_row`."""
    left = last_row
    while block := file.read(BLOCK_CHARACTERS):
        block += file.readline(MAX_LINE_CHARACTERS)
        last_line = len(block) - block.rfind("\n", 0, -1) - 1
        check_limit(last_line, MAX_LINE_CHARACTERS, "characters in a row", "save it as a column")
        block = block if block.endswith("\n") else block + "\n"
        if left is not None:
            if (lines := block.count("\n")) >= left:
                yield "\n".join(block.split("\n")[:left]) + "\n"
                return
            left -= lines
        yield block


def _is_binary(start: str) -> bool:
    return 50 * sum(character < "\t" for character in start) > len(start)


def _head(blocks: Iterator[str], first_row: int) -> tuple[list[tuple[int, str]], str]:
    """The numbered lines around the top of the data, and what is left of their last block."""
    head: list[tuple[int, str]] = []
    number = rows = characters = top_characters = 0
    for block in blocks:
        if not number and _is_binary(block[:1000].rstrip("\0\n")):
            raise InputError(
                "this is neither text in UTF-8, UTF-16 or Windows Western, nor a workbook, NumPy, "
                "MATLAB, HDF5 or NetCDF file; export it as one of them"
            )
        lines = io.StringIO(block)
        for line in lines:
            number += 1
            if number < first_row:
                # The header is at the top of the file, or just above the wanted part.
                is_near = number <= HEAD_ROWS and top_characters < HEAD_CHARACTERS
                if is_near or (number > first_row - 50 and len(line) < HEAD_CHARACTERS):
                    head.append((number, line))
                    top_characters += len(line)
                continue
            head.append((number, line))
            if not is_blank(line) and not is_comment(line):
                rows, characters = rows + 1, characters + len(line)
            if not rows:
                check_limit(len(head), MAX_TEXT_ROWS, "rows above the data", "add `first_row:`")
            is_enough = rows >= HEAD_ROWS or (characters > HEAD_CHARACTERS and rows > 4)
            if is_enough or (rows and len(head) > 2 * MAX_TEXT_ROWS):
                return head, lines.read()
    return head, ""
