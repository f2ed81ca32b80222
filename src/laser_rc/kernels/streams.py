"""How values reach a kernel's lanes: from each run's own array of slots, and from delay lines."""

from typing import Any

import numpy as np

from laser_rc.kernels.compiling import inlined
from laser_rc.kernels.lanes import Lanes, floats_at, gather, load, minimum, store

GENERATOR_ROWS = 4
"""Of a pool's words. Each delay line has a row after these."""


@inlined
def exchange(tile: Any, steps: int, slots: Any, done: int, outward: bool) -> None:
    """Put each drive in the row of its slot's first step, or take the light from that of its last.

    `slots` has each lane's address, steps per slot, and steps taken before this call.
    """
    for lane in range(len(slots)):
        address, per_slot, before = slots[lane]
        if address:
            values = floats_at(address)
            slot, into = divmod(before + done, per_slot)
            row = per_slot - 1 - into if outward else -into % per_slot
            slot += into > 0 and not outward
            while row < steps:
                if outward:
                    values[slot] = tile[np.uint64(row), np.uint64(lane)]
                else:
                    tile[np.uint64(row), np.uint64(lane)] = values[slot]
                slot, row = slot + 1, row + per_slot


@inlined
def read_line(
    ring: Any, words: Any, newest: int, line: int, lines: int, delay: int, width: int
) -> Lanes:
    """What `line` took `delay` steps ago. Each step writes `lines` rows of `ring`, from `newest`.

    If `delay` is 0, lanes differ in it, and `words` has each one's flat place to read.
    """
    if delay:
        row = newest + line - delay * lines
        return load(ring, row + len(ring) if row < 0 else row, width)
    places, stride = load(words, GENERATOR_ROWS + line, width), lines * width
    store(words, GENERATOR_ROWS + line, minimum(places + stride, places + (stride - ring.size)))
    return gather(ring, places)


@inlined
def next_row(ring: Any, newest: int, lines: int) -> int:
    return newest + lines if newest + lines < len(ring) else 0


@inlined
def load_generator(words: Any, width: int) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    return (
        load(words, 0, width),
        load(words, 1, width),
        load(words, 2, width),
        load(words, 3, width),
    )


@inlined
def store_rows(table: Any, first: int, rows: tuple[Lanes, ...]) -> None:
    for number in range(len(rows)):
        store(table, first + number, rows[number])
