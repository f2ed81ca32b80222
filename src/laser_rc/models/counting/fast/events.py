"""One step, event by event. Moments cannot tell when the last photon leaves or a seed takes."""

from laser_rc.kernels.compiling import inlined
from laser_rc.kernels.lanes import Lanes, any_lane, floor, maximum, minimum, rounded, where
from laser_rc.kernels.variates import WAIT, event_stream, fraction, next_event

State = tuple[Lanes, Lanes, Lanes]
"""Carriers, stimulated photons and spontaneous photons."""
Rates = tuple[Lanes, Lanes, Lanes, Lanes, Lanes, Lanes, Lanes]
"""The pump, the decay off axis, the coupling, the loss, η, 1 for `first-photon`, the absorption."""
Counts = tuple[Lanes, Lanes, Lanes, Lanes, Lanes]
"""The carriers and both kinds of photons at the end, all that left, and those that will return."""

_MANY = 2.0**24
_MOST_EVENTS = 2**17
"""Far more than a step can hold. It makes sure that the loop ends."""


@inlined
def _after_event(
    state: State,
    rates: Rates,
    choice: Lanes,
    with_carriers: bool,
    with_seeding: bool,
    absorbs: bool,
) -> tuple[State, Lanes, Lanes, Lanes]:
    """The state after one event, the rate of all events, and whether a photon left or will return.

    The rates are stacked: a stimulated photon leaves, a spontaneous one leaves or is emitted, a
    stimulated one is born or seeded, a carrier decays off axis, one is pumped, and a photon is
    absorbed.
    """
    carriers, photons, spontaneous = state
    pump, off_axis, coupling, loss, eta, first_photon, absorption = rates
    gain, seeking = rounded(coupling * carriers), photons < 0.5
    up_to_leaving = up_to_escape = rounded(loss * photons)
    amplified = photons
    if with_seeding:
        up_to_escape = up_to_leaving + loss * spontaneous
        amplified = maximum(photons, spontaneous - photons * _MANY)
    # Each bound adds to the one before, so that rounding gives no room to an event at rate zero.
    up_to_birth = up_to_decay = total = (up_to_escape + gain) + gain * amplified
    if with_carriers:
        up_to_decay = up_to_birth + off_axis * carriers
        total = up_to_decay + pump
    up_to_pump = total
    if absorbs:
        total = up_to_pump + absorption * photons
    level = choice * total - total

    leaves = goes = level < up_to_leaving
    new_photons, new_spontaneous, new_carriers = photons + 1.0, spontaneous, carriers - 1.0
    if with_seeding:
        seeded = where(seeking, first_photon, 0.0)
        new_spontaneous, new_carriers = spontaneous - seeded, new_carriers + seeded
    if with_carriers:
        of_photons = level < up_to_birth
        new_photons = where(of_photons, new_photons, photons)
        new_spontaneous = where(of_photons, new_spontaneous, spontaneous)
        supplied = where(level < up_to_decay, carriers - 1.0, carriers + 1.0)
        new_carriers = where(of_photons, new_carriers, supplied)
    if with_seeding:
        goes, aside = level < up_to_escape, level < up_to_escape + first_photon * gain
        new_photons = where(aside, photons, new_photons)
        new_carriers = where(aside, carriers - 1.0, new_carriers)
        fewer = where(leaves, spontaneous, spontaneous - 1.0)
        new_spontaneous = where(goes, fewer, where(aside, spontaneous + 1.0, new_spontaneous))
    new_photons = where(leaves, photons - 1.0, new_photons)
    new_carriers = where(goes, carriers, new_carriers) if with_carriers else carriers
    if absorbs:
        other = level < up_to_pump
        new_photons = where(other, new_photons, photons - 1.0)
        new_spontaneous = where(other, new_spontaneous, spontaneous)
        new_carriers = where(other, new_carriers, carriers + 1.0) if with_carriers else carriers
    return (new_carriers, new_photons, new_spontaneous), total, goes, level < eta * up_to_leaving


@inlined
def _count(
    chosen: Lanes,
    state: State,
    rates: Rates,
    word: Lanes,
    with_carriers: bool,
    with_seeding: bool,
    absorbs: bool,
) -> Counts:
    """Which event comes next does not depend on when, so the walk never waits for the clock.

    It runs on past the step's end, and only what happens before that is kept.
    """
    carriers, photons, spontaneous = state
    left = returning = where(chosen, 0.0, 0.0)
    time_left, stream = where(chosen, WAIT, 0.0), event_stream(word)
    for _ in range(_MOST_EVENTS):
        wait, choice, stream = next_event(stream)
        state, total, goes, returns = _after_event(
            state, rates, choice, with_carriers, with_seeding, absorbs
        )
        time_left = time_left - wait / total
        happens = time_left > 0.0
        if not any_lane(happens):
            break
        carriers = where(happens, state[0], carriers) if with_carriers else carriers
        photons = where(happens, state[1], photons)
        spontaneous = where(happens, state[2], spontaneous) if with_seeding else spontaneous
        left = where(happens & goes, left + 1.0, left)
        returning = where(happens & returns, returning + 1.0, returning)
    return carriers, photons, spontaneous, left, returning


@inlined
def count_events(
    chosen: Lanes,
    state: State,
    rates: Rates,
    arrivals: Lanes,
    word: Lanes,
    with_carriers: bool,
    absorbs: bool,
) -> Counts:
    """Take the `chosen` lanes through a step. Carriers stay fixed unless `with_carriers`."""
    carriers, photons, spontaneous = state
    _, _, coupling, loss, _, first_photon, absorption = rates
    # Arrivals come at the step's start or end, in the shares that give the mean of even ones.
    net_gain = minimum(maximum(coupling * carriers - (loss + absorption), -2.0), 2.0)
    share = 0.5 + net_gain * (net_gain * net_gain * (1 / 800) - 1 / 12)
    early = floor(arrivals * share + fraction(word, 4))
    state = carriers, photons + early, spontaneous
    # Leaving out what would come to nothing changes no bit.
    if any_lane(chosen & (first_photon > 0.0)):
        counts = _count(chosen, state, rates, word, with_carriers, True, absorbs)
    else:
        counts = _count(chosen, state, rates, word, with_carriers, False, absorbs)
    carriers, photons, spontaneous, left, returning = counts
    return carriers, photons + (arrivals - early), spontaneous, left, returning
