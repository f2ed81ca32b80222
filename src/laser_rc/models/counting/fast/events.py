"""One step, event by event. Moments cannot tell when the last photon leaves or a seed takes."""

from laser_rc.kernels.compiling import inlined
from laser_rc.kernels.lanes import Lanes, any_lane, maximum, minimum, where
from laser_rc.kernels.variates import WAIT, event_stream, fraction, next_event

_MOST_EVENTS = 2**17
"""Far more than a step can hold. It makes sure that the loop ends."""


@inlined
def count_events(
    chosen: Lanes,
    state: tuple[Lanes, Lanes, Lanes],
    rates: tuple[Lanes, Lanes, Lanes, Lanes, Lanes, Lanes],
    arrivals: Lanes,
    word: Lanes,
    with_carriers: bool,
) -> tuple[Lanes, Lanes, Lanes, Lanes, Lanes]:
    """Take the `chosen` lanes through a step. The carriers are held fixed unless `with_carriers`.

    Returns the carriers and both kinds of photons at the end, all photons that left, and those
    among them that will come back.
    """
    carriers, photons, spontaneous = state
    pump, off_axis, coupling, loss, eta, first_photon = rates
    time = where(chosen, 0.0, WAIT)
    # Arrivals are evenly spaced from a random start, so each is uniform over the step.
    spacing = WAIT / maximum(arrivals, 2.0**-20)
    stop = where(chosen, minimum(fraction(word, 4) * spacing, WAIT), WAIT)
    left = returning = where(chosen, 0.0, 0.0)
    fed_back, stream = eta * loss, event_stream(word)
    for _ in range(_MOST_EVENTS):
        wait, choice, stream = next_event(stream)
        gain = coupling * carriers
        seeking = photons < 0.5
        # The rates, stacked: a stimulated photon leaves, a spontaneous one leaves or is emitted,
        # a stimulated one is born or seeded, a carrier decays off axis, and one is pumped.
        up_to_leaving = loss * photons
        up_to_escape = up_to_leaving + loss * spontaneous
        up_to_emission = up_to_escape + first_photon * gain
        up_to_birth = (up_to_escape + gain) + gain * where(seeking, spontaneous, photons)
        up_to_decay = total = up_to_birth
        if with_carriers:
            up_to_decay = up_to_birth + off_axis * carriers
            total = up_to_decay + pump

        happens = wait < total * (stop - time)
        time = where(happens, time + wait / total, stop)
        level = choice * total
        leaves = happens & (level < up_to_leaving)
        goes = happens & (level < up_to_escape)
        goes_or_emitted = happens & (level < up_to_emission)
        returning = where(happens & (level < fed_back * photons), returning + 1.0, returning)
        left = where(goes, left + 1.0, left)
        of_photons = happens
        if with_carriers:
            of_photons = happens & (level < up_to_birth)
            not_pumped = happens & (level < up_to_decay)
            carriers = where(not_pumped ^ goes, carriers - 1.0, carriers)
            carriers = where(happens ^ not_pumped, carriers + 1.0, carriers)
        born, arrives = of_photons ^ goes_or_emitted, ~happens & (stop < WAIT)
        seeded = born & seeking & (first_photon > 0.5)
        if with_carriers:
            carriers = where(seeded, carriers + 1.0, carriers)  # that photon was already there

        photons = where(leaves, photons - 1.0, where(born | arrives, photons + 1.0, photons))
        spontaneous = where(goes_or_emitted ^ goes, spontaneous + 1.0, spontaneous)
        spontaneous = where((goes ^ leaves) | seeded, spontaneous - 1.0, spontaneous)
        stop = where(arrives, minimum(stop + spacing, WAIT), stop)
        # A lane in which nothing came about is at the step's end, and stays as it is.
        if not any_lane(happens | arrives):
            break
    return carriers, photons, spontaneous, left, returning
