"""The time loop: slots, the delay line and the detector around each step.

Lanes share only the count of steps. Each has its own step, slot, delay and array of slots, in which
it finds the pump and leaves the light.
"""

from collections.abc import Callable
from enum import IntEnum
from functools import cache
from typing import Any

from laser_rc.kernels.compiling import kernel
from laser_rc.kernels.lanes import (
    align_stack,
    any_lane,
    floor,
    load,
    maximum,
    minimum,
    nearest,
    sqrt,
    store,
    where,
)
from laser_rc.kernels.streams import exchange, load_generator, next_row, read_line, store_rows
from laser_rc.kernels.variates import (
    UNIFORM_VARIANCE,
    event_stream,
    fraction,
    next_word,
    poisson,
    small_poisson,
    uniform,
)
from laser_rc.models.counting.fast.step import event_step, leap_step, mean_step


class Row(IntEnum):
    """Rows of the kernel's table, which has one column per lane. Rates are per step."""

    DECAY = 0  # Γ h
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
    ABSORPTION = 18  # β g n_tr h


@cache
def compile_kernel(
    method: str, detector: str, whole: bool, absorbs: bool, width: int
) -> Callable[..., Any]:
    """The kernel for `width` lanes. `whole` rounds what a slot collects; a filter needs no such."""
    instant, photodiode = detector == "instant", detector == "photodiode"
    by_events, by_leaps = method == "events", method == "fast"
    is_random = by_events or by_leaps

    def advance(
        table: Any,
        words: Any,
        line: Any,
        tile: Any,
        slots: Any,
        newest: int,
        delays: Any,
        steps: int,
    ) -> None:
        align_stack()
        rates = (
            load(table, Row.DECAY.value, width),
            load(table, Row.COUPLING.value, width),
            load(table, Row.LOSS.value, width),
            load(table, Row.ETA.value, width),
            load(table, Row.FIRST_PHOTON.value, width),
            load(table, Row.DIM_BELOW.value, width),
            load(table, Row.ABSORPTION.value, width),
        )
        state = (
            load(table, Row.CARRIERS.value, width),
            load(table, Row.PHOTONS.value, width),
            load(table, Row.SPONTANEOUS.value, width),
        )
        generator = load_generator(words, width)
        steps_left, pump = (
            load(table, Row.STEPS_LEFT.value, width),
            load(table, Row.PUMP.value, width),
        )
        collected = load(table, Row.COLLECTED.value, width)
        unfollowed = load(table, Row.UNFOLLOWED.value, width)
        last_return = load(table, Row.LAST_RETURN.value, width)
        in_transit = load(table, Row.IN_TRANSIT.value, width)
        gain = load(table, Row.GAIN.value, width)
        delay, some_slot_ended = delays[0], True

        for done in range(0, steps, len(tile)):
            rows = min(len(tile), steps - done)
            exchange(tile, rows, slots, done, False)
            for row in range(rows):
                if is_random:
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
                on_time = read_line(line, words, newest, 0, 1, delay, width)
                arrivals = on_time + load(table, Row.LATE_SHARE.value, width) * (
                    last_return - on_time
                )
                last_return = on_time
                if is_random:
                    owed = in_transit + arrivals
                    arrivals = maximum(floor(owed), 0.0)
                    in_transit = owed - arrivals

                if by_events:
                    outcome = event_step(state, rates, pump, arrivals, word, absorbs)
                elif by_leaps:
                    outcome = leap_step(state, rates, pump, arrivals, word, gain, absorbs)
                else:
                    outcome = mean_step(state, rates, pump, arrivals, absorbs)
                state, left, returning, newly_unfollowed, gain, counted = outcome
                store(line, newest, returning)
                newest = next_row(line, newest, 1)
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
                if by_leaps:
                    _, _, loss, _, first_photon, _, _ = rates
                    mean, undrawn = gain * (first_photon / loss), ends & ~counted
                    if absorbs:  # the gain is then above the loss, by any amount
                        drawn = poisson(mean, event_stream(word), undrawn)
                    else:
                        drawn = small_poisson(minimum(mean, 100.0), fraction(word, 6))
                    spontaneous = where(undrawn, drawn, spontaneous)
                    state = carriers, photons, spontaneous
                    shot_noise = sqrt(unfollowed * (1 / UNIFORM_VARIANCE)) * uniform(word, 6)
                    reading = collected + unfollowed + shot_noise
                    if whole:
                        reading = maximum(nearest(reading), 0.0)
                store(tile, row, photons + spontaneous if instant else reading)
            exchange(tile, rows, slots, done, True)

        store_rows(table, Row.CARRIERS.value, state)
        store_rows(words, 0, generator)
        store(table, Row.STEPS_LEFT.value, steps_left)
        store(table, Row.GAIN.value, gain)
        store(table, Row.PUMP.value, pump)
        store(table, Row.COLLECTED.value, collected)
        store(table, Row.UNFOLLOWED.value, unfollowed)
        store(table, Row.LAST_RETURN.value, last_return)
        store(table, Row.IN_TRANSIT.value, in_transit)

    return kernel(advance, f"-{width}-{method}-{detector}-{whole:d}{absorbs:d}")
