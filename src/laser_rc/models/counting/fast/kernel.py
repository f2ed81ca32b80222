"""The time loop of the tuned kernel: pump, carriers, delay line and detector around the photons."""

from collections.abc import Callable
from enum import IntEnum
from functools import cache
from typing import Any

import numpy as np

from laser_rc.kernels.compiling import inlined, kernel
from laser_rc.kernels.lanes import (
    Lanes,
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
from laser_rc.kernels.variates import (
    UNIFORM_VARIANCE,
    fraction,
    next_word,
    small_poisson,
    uniform,
)
from laser_rc.models.counting.fast.photons import count_events, leap

TILE_SLOTS = 64


class Row(IntEnum):
    """Rows of the kernel's table, which has one column per run. Rates are per step."""

    BIAS = 0
    DECAY = 1  # g h
    COUPLING = 2  # β g h
    LOSS = 3  # k h
    ETA = 4
    EVERY_PHOTON = 5  # 1 if spontaneous photons join the stimulated ones, else 0
    LATE_SHARE = 6  # the part of the delay beyond whole steps
    DIM_BELOW = 7
    CARRIERS = 8
    PHOTONS = 9
    SPONTANEOUS = 10
    IN_TRANSIT = 11  # the fraction of a photon that the delay line still owes


@inlined
def _carriers_over_step(
    carriers: Lanes,
    photons: Lanes,
    arrivals: Lanes,
    supply: Lanes,
    decay: Lanes,
    coupling: Lanes,
    loss: Lanes,
) -> tuple[Lanes, Lanes]:
    """The carriers' mean over the step, from their slope and curvature, and that slope."""
    # One more than the photons: each also feels the carrier that its own birth used up.
    damping = (decay + coupling) + coupling * photons
    rise = supply - carriers * damping
    gain = coupling * carriers
    photon_rise = (arrivals - loss * photons) + gain * photons
    mean = (carriers + rise * (1 / 2 - damping * (1 / 6))) - (gain * (1 / 6)) * photon_rise
    return maximum(mean, 0.0), rise


@inlined
def _hand_over(tile: Any, filled: int, responses: Any, first_slot: int) -> None:
    """Copy a tile (slot, lane) to (run, slot); a tile is small enough to stay in the cache."""
    for run in range(len(responses)):
        target = responses[run, first_slot : first_slot + filled]
        for slot in range(filled):
            target[slot] = tile[slot, run]


@cache
def compile_kernel(width: int, detector: str, noisy: bool, whole: bool) -> Callable[..., Any]:
    """The kernel for `width` runs side by side. Without noise it solves the rate equations.

    `whole` rounds the photons that a slot collects, which a filter has no need of.
    """
    instant, photodiode = detector == "instant", detector == "photodiode"

    def advance(
        table: Any,
        words: Any,
        modulation: Any,
        line: Any,
        oldest: int,
        inputs: Any,
        channels: int,
        steps: int,
        first_slot: int,
        last_slot: int,
        responses: Any,
    ) -> int:
        """Returns where the delay line's oldest entry is now."""
        align_stack()
        bias, eta = load(table, Row.BIAS.value, width), load(table, Row.ETA.value, width)
        decay, loss = load(table, Row.DECAY.value, width), load(table, Row.LOSS.value, width)
        coupling = load(table, Row.COUPLING.value, width)
        every_photon = load(table, Row.EVERY_PHOTON.value, width)
        late_share = load(table, Row.LATE_SHARE.value, width)
        dim_below = load(table, Row.DIM_BELOW.value, width)
        carriers = load(table, Row.CARRIERS.value, width)
        photons = load(table, Row.PHOTONS.value, width)
        spontaneous = load(table, Row.SPONTANEOUS.value, width)
        in_transit = load(table, Row.IN_TRANSIT.value, width)
        generator = (
            load(words, 0, width),
            load(words, 1, width),
            load(words, 2, width),
            load(words, 3, width),
        )
        off_axis, nothing = decay - coupling, bias - bias
        tile = np.empty((TILE_SLOTS, width), np.float32)
        filled = 0
        nodes = len(modulation) // channels
        sample, node = divmod(first_slot, nodes)

        for slot in range(first_slot, last_slot):
            pump = bias
            for channel in range(channels):
                swing = load(modulation, node * channels + channel, width)
                pump = pump + swing * load(inputs, sample * channels + channel, width)
            pump = maximum(pump, 0.0)
            collected = uncounted = gain = nothing
            dim = nothing > 0.0
            for _ in range(steps):
                word, generator = next_word(generator)

                # Feedback: what left one delay ago arrives, as whole photons.
                following = oldest + 1 if oldest + 1 < len(line) else 0
                on_time = load(line, following, width)
                arrivals = on_time + late_share * (load(line, oldest, width) - on_time)
                if noisy:
                    owed = in_transit + arrivals
                    arrivals = maximum(floor(owed), 0.0)
                    in_transit = owed - arrivals

                # Carriers: the pump and the decay off axis bring their shot noise.
                supply = pump
                if noisy:
                    variance = maximum(pump + off_axis * carriers, 0.0) * (1 / UNIFORM_VARIANCE)
                    supply = pump + sqrt(variance) * uniform(word, 5)
                saturation = coupling * photons
                mean_carriers, rise = _carriers_over_step(
                    carriers, photons, arrivals, supply, decay, coupling, loss
                )

                # Photons: leap every lane, then redo the dim ones event by event.
                gain = coupling * mean_carriers
                seeds = every_photon * gain
                supplied = photons + arrivals
                after, left, returning = leap(
                    photons,
                    arrivals,
                    seeds,
                    gain,
                    loss,
                    eta,
                    saturation,
                    coupling * rise,
                    word,
                    noisy,
                )
                set_aside = gain - seeds
                emitted = left + (after + (set_aside - supplied))
                dim = supplied < dim_below
                if noisy and any_lane(dim):
                    counted, remaining, counted_left, counted_returning = count_events(
                        dim, photons, spontaneous, arrivals, seeds, gain, loss, eta, word
                    )
                    gained = (counted - supplied) + (remaining - spontaneous)
                    emitted = where(dim, counted_left + gained, emitted)
                    after, left = where(dim, counted, after), where(dim, counted_left, left)
                    returning = where(dim, counted_returning, returning)
                    set_aside = where(dim, 0.0, set_aside)
                    spontaneous = remaining
                photons = after
                store(line, oldest, returning)
                oldest = following
                collected += left - returning if photodiode else left
                uncounted += set_aside
                # Each photon emitted on axis has cost one carrier.
                carriers = (carriers + (supply - off_axis * mean_carriers)) - emitted

            # Detector. A leap does not follow spontaneous photons, so they are drawn here.
            if noisy:
                word, generator = next_word(generator)
                mean = (1.0 - every_photon) * minimum(gain / loss, 100.0)
                drawn = small_poisson(mean, fraction(word, 0))
                spontaneous = where(dim, spontaneous, drawn)
                shot_noise = sqrt(uncounted * (1 / UNIFORM_VARIANCE)) * uniform(word, 1)
                collected = collected + uncounted + shot_noise
                if whole:
                    collected = maximum(nearest(collected), 0.0)
            store(tile, filled, photons + spontaneous if instant else collected)

            filled += 1
            if filled == TILE_SLOTS or slot + 1 == last_slot:
                _hand_over(tile, filled, responses, slot + 1 - filled)
                filled = 0
            node += 1
            if node == nodes:
                sample, node = sample + 1, 0

        store(table, Row.CARRIERS.value, carriers)
        store(table, Row.PHOTONS.value, photons)
        store(table, Row.SPONTANEOUS.value, spontaneous)
        store(table, Row.IN_TRANSIT.value, in_transit)
        for row in range(4):
            store(words, row, generator[row])
        return oldest

    return kernel(advance, f"-{width}-{detector}-{noisy:d}{whole:d}")
