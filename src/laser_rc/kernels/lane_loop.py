"""A closed loop around a kernel of lanes, with no Python between one sample and the next.

Lanes may differ in their steps per sample, so the kernel stops whenever one of them ends a sample.
"""

from functools import cache
from typing import Any, NamedTuple

import numba.experimental.function_type  # noqa: F401  (lets a function be an argument)
from numba.core.compiler_lock import global_compiler_lock
from numba.core.types import CompileResultWAP

from laser_rc.arrays import Floats
from laser_rc.kernels.compiling import inlined, kernel
from laser_rc.kernels.feedback import Loop, feed_back


class LaneLoop(NamedTuple):
    """The first axis of each array runs over the runs."""

    loop: Loop
    swings: Floats
    """Shape (run, channel, slot)."""
    biases: Floats
    floors: Floats
    pieces: Floats
    """One sample's drive (run, slot), which the kernel turns into light."""
    samples: Any
    """How many are done."""


@inlined
def write_drive(
    bias: float, floor: float, swings: Any, u: Any, sample: int, sums: Any, drive: Any
) -> None:
    """One sample of `u` becomes `drive` (slot,). `swings` is (channel, slot)."""
    for slot in range(len(drive)):
        sums[slot] = bias
    for channel in range(len(swings)):
        value = u[sample, channel]
        for slot in range(len(drive)):
            sums[slot] += value * swings[channel, slot]
    for slot in range(len(drive)):
        drive[slot] = max(sums[slot], floor)


@cache
@global_compiler_lock  # another thread may be compiling
def by_address(compiled: Any) -> Any:
    """A kernel that has run, as an argument, so that `go_round` is compiled once for them all."""
    (result,) = compiled.overloads.values()
    return CompileResultWAP(result)


@kernel
def go_round(
    advance: Any,
    tables: Any,
    newest: int,
    delays: Any,
    lines: int,
    most_steps: int,
    lanes: Any,
    runs: Any,
    ends: Any,
    closed: LaneLoop,
    sums: Any,
) -> int:
    """Go on until a run has no samples left, and give the steps taken.

    `lanes` are those in use. `runs` and `ends` have each lane's run and steps per sample.
    """
    table, words, ring, tile, slots = tables
    loop, swings, biases, floors, pieces, samples = closed
    length, last, taken, has_ended = len(ring) // max(lines, 1), loop.inputs.shape[1] - 1, 0, False
    while taken < most_steps and not has_ended:
        steps = most_steps - taken
        for lane in lanes:
            steps = min(steps, ends[lane] - slots[lane, 2])
        advance(table, words, ring, tile, slots, (newest + taken) % length * lines, delays, steps)
        taken += steps
        for lane in lanes:
            slots[lane, 2] += steps
            if slots[lane, 2] < ends[lane]:
                continue
            run = runs[lane]
            piece = pieces[run, : loop.nodes[run]]
            feed_back(loop, run, samples[run], piece)
            samples[run] += 1
            if samples[run] == last:
                has_ended = True
                continue
            u = loop.inputs[run]
            write_drive(biases[run], floors[run], swings[run], u, samples[run], sums, piece)
            slots[lane, 2] = 0
    return taken
