"""The time loop: slots, the delay line and the detector around each step.

Lanes share only the count of steps. Each has its own step, slot, delay and array of slots, in which
it finds the pump and leaves the light.
"""

from collections.abc import Callable
from enum import IntEnum
from functools import cache
from typing import Any

import numpy as np

from laser_rc.kernels.compiling import inlined, kernel
from laser_rc.kernels.lanes import (
    align_stack,
    any_lane,
    floats_at,
    floor,
    gather,
    load,
    maximum,
    minimum,
    nearest,
    sqrt,
    store,
    where,
)
from laser_rc.kernels.variates import (
    UNIFORM_VARIANCE,
    fraction,
    next_word,
    small_poisson,
    uniform,
)
from laser_rc.models.counting.fast.step import event_step, leap_step


class Row(IntEnum):
    """Rows of the kernel's table, which has one column per lane. Rates are per step."""

    DECAY = 0  # g h
    COUPLING = 1  # β g h
    LOSS = 2  # k h
    ETA = 3
    FIRST_PHOTON = 4  # 0 if spontaneous photons join the stimulated ones, else 1
    DIM_BELOW = 5  # 0 in a lane without a run, so that it holds up no other
    LATE_SHARE = 6  # the part of the delay beyond whole steps
    STEPS_PER_SLOT = 7
    STEPS_LEFT = 8  # of this slot
    PUMP = 9
    CARRIERS = 10
    PHOTONS = 11
    SPONTANEOUS = 12
    COLLECTED = 13  # by the detector in this slot
    UNFOLLOWED = 14
    LAST_RETURN = 15  # what the delay line gave in the step before
    IN_TRANSIT = 16  # the fraction of a photon that the delay line still owes
    GAIN = 17  # in the step before


@inlined
def _exchange(tile: Any, steps: int, slots: Any, done: int, outward: bool) -> None:
    """Put each pump in the row of its slot's first step, or take the light from that of its last.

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


@cache
def compile_kernel(width: int, method: str, detector: str, whole: bool) -> Callable[..., Any]:
    """The kernel for `width` lanes. `whole` rounds what a slot collects; a filter needs no such."""
    instant, photodiode = detector == "instant", detector == "photodiode"
    by_events, noisy = method == "events", method != "rate-equations"

    def advance(
        table: Any,
        words: Any,
        line: Any,
        tile: Any,
        slots: Any,
        newest: int,
        delay: int,
        steps: int,
    ) -> None:
        """`line` is a ring that is written at the row `newest`, and read `delay` rows before it.

        If `delay` is 0, the last row of `words` has each lane's own flat place to read.
        """
        align_stack()
        rates = (
            load(table, Row.DECAY.value, width),
            load(table, Row.COUPLING.value, width),
            load(table, Row.LOSS.value, width),
            load(table, Row.ETA.value, width),
            load(table, Row.FIRST_PHOTON.value, width),
            load(table, Row.DIM_BELOW.value, width),
        )
        state = (
            load(table, Row.CARRIERS.value, width),
            load(table, Row.PHOTONS.value, width),
            load(table, Row.SPONTANEOUS.value, width),
        )
        generator = (
            load(words, 0, width),
            load(words, 1, width),
            load(words, 2, width),
            load(words, 3, width),
        )
        steps_left, pump = (
            load(table, Row.STEPS_LEFT.value, width),
            load(table, Row.PUMP.value, width),
        )
        collected = load(table, Row.COLLECTED.value, width)
        unfollowed = load(table, Row.UNFOLLOWED.value, width)
        last_return = load(table, Row.LAST_RETURN.value, width)
        in_transit = load(table, Row.IN_TRANSIT.value, width)
        gain = load(table, Row.GAIN.value, width)
        oldest, some_slot_ended = (newest - delay) % len(line), True

        for done in range(0, steps, len(tile)):
            rows = min(len(tile), steps - done)
            _exchange(tile, rows, slots, done, False)
            for row in range(rows):
                word, generator = next_word(generator)
                if some_slot_ended:
                    begins = steps_left < 0.5
                    pump = where(begins, load(tile, row, width), pump)
                    steps_left = where(
                        begins, load(table, Row.STEPS_PER_SLOT.value, width), steps_left
                    )
                    if not instant:
                        collected = where(begins, 0.0, collected)
                        unfollowed = where(begins, 0.0, unfollowed)

                # Feedback: what left one delay ago arrives, as whole photons.
                if delay:
                    on_time = load(line, oldest, width)
                    oldest = oldest + 1 if oldest + 1 < len(line) else 0
                else:
                    places = load(words, 4, width)
                    on_time = gather(line, places)
                    store(words, 4, minimum(places + width, places + (width - line.size)))
                arrivals = on_time + load(table, Row.LATE_SHARE.value, width) * (
                    last_return - on_time
                )
                last_return = on_time
                if noisy:
                    owed = in_transit + arrivals
                    arrivals = maximum(floor(owed), 0.0)
                    in_transit = owed - arrivals

                if by_events:
                    outcome = event_step(state, rates, pump, arrivals, word)
                else:
                    outcome = leap_step(state, rates, pump, arrivals, word, gain, noisy)
                state, left, returning, newly_unfollowed, gain, counted = outcome
                store(line, newest, returning)
                newest = newest + 1 if newest + 1 < len(line) else 0
                if not instant:
                    collected += left - returning if photodiode else left
                    unfollowed += newly_unfollowed

                steps_left = steps_left - 1.0
                ends = steps_left < 0.5
                some_slot_ended = any_lane(ends)
                if not some_slot_ended:
                    continue
                # Detector. A leap does not follow spontaneous photons, so they are drawn here.
                carriers, photons, spontaneous = state
                reading = collected
                if noisy and not by_events:
                    _, _, loss, _, first_photon, _ = rates
                    drawn = small_poisson(
                        minimum(gain * (first_photon / loss), 100.0), fraction(word, 6)
                    )
                    spontaneous = where(ends & ~counted, drawn, spontaneous)
                    state = carriers, photons, spontaneous
                    shot_noise = sqrt(unfollowed * (1 / UNIFORM_VARIANCE)) * uniform(word, 6)
                    reading = collected + unfollowed + shot_noise
                    if whole:
                        reading = maximum(nearest(reading), 0.0)
                store(tile, row, photons + spontaneous if instant else reading)
            _exchange(tile, rows, slots, done, True)

        for row in range(3):
            store(table, Row.CARRIERS.value + row, state[row])
        for row in range(4):
            store(words, row, generator[row])
        store(table, Row.STEPS_LEFT.value, steps_left)
        store(table, Row.GAIN.value, gain)
        store(table, Row.PUMP.value, pump)
        store(table, Row.COLLECTED.value, collected)
        store(table, Row.UNFOLLOWED.value, unfollowed)
        store(table, Row.LAST_RETURN.value, last_return)
        store(table, Row.IN_TRANSIT.value, in_transit)

    return kernel(advance, f"-{width}-{method}-{detector}-{whole:d}")
