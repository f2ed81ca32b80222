"""One step of the photons with the carriers held fixed: a leap when bright, events when dim.

Time is counted in steps. `gain` is β g n h, the births per photon in a step, and `loss` is k h.
"""

from laser_rc.kernels.compiling import inlined
from laser_rc.kernels.lanes import Lanes, any_lane, maximum, minimum, nearest, sqrt, where
from laser_rc.kernels.variates import (
    BELL_KURTOSIS,
    UNIFORM_VARIANCE,
    bell,
    fraction,
    next_event,
    uniform,
)

_MOST_EVENTS = 2**17
"""Far more than a dim step can hold. It makes sure that the loop ends."""


@inlined
def _mean_growth(net_gain: Lanes) -> Lanes:
    """(exp(x) - 1) / x, what becomes of a photon that arrives at a random time in the step."""
    square = net_gain * net_gain
    return (1.0 + net_gain * (1 / 2)) + square * (1 / 6 + net_gain * (1 / 24) + square * (1 / 120))


@inlined
def leap(
    photons: Lanes,
    arrivals: Lanes,
    seeds: Lanes,
    gain: Lanes,
    loss: Lanes,
    eta: Lanes,
    saturation: Lanes,
    gain_rise: Lanes,
    word: Lanes,
    noisy: bool,
) -> tuple[Lanes, Lanes, Lanes]:
    """Draw the step from the moments of the linear birth-death process.

    `seeds` is the mean number of spontaneous photons that join the stimulated ones, `saturation`
    is β g S h, and `gain_rise` the gain's change in the step. Returns the photons at the end,
    those that left, and those among them that will come back.
    """
    net_gain = gain - loss
    growth = _mean_growth(net_gain)
    inflow = arrivals + seeds
    slope = inflow + net_gain * photons
    expected = photons + slope * growth
    # The mean over the step; the bracket is (growth - 1) / net_gain. A rising gain acts late.
    average = photons + slope * (1 / 2 + net_gain * (1 / 6 + net_gain * (1 / 24)))
    average = average - photons * (gain_rise * (1 / 12))
    if not noisy:
        return expected, loss * average, eta * (loss * average)

    # Chance births lower the gain for the rest of the step, which takes back some of their noise.
    turnover = loss + gain * maximum(1.0 - saturation, 0.0)
    loss_share = loss / turnover
    # The skew decides how often a faint laser goes out. It and the rounding add variance.
    skew = turnover * (1 / 4 + net_gain * (1 / 8)) + net_gain * (1 / 12)
    added = skew * (skew * (BELL_KURTOSIS - 1)) + 1 / 12
    from_inflow = turnover * (slope - inflow * 0.5)
    variance = growth * ((seeds + turnover * photons) + growth * from_inflow) - added
    z = bell(word)
    drawn = (expected + skew * (z * z - 1.0)) + sqrt(maximum(variance, 0.0)) * z
    after = maximum(nearest(drawn), 0.0)

    # If the number ends high, it was higher on the way, but also fewer photons happened to leave.
    per_surplus = loss * 0.5 - loss_share * (1.0 - net_gain * 0.5)
    leaving = maximum(loss * average, 0.0)
    scale = leaving * (1 / UNIFORM_VARIANCE)
    unexplained = (1.0 - loss_share) * (1.0 + gain * (loss * (1 / 3)))
    scatter = sqrt(scale * unexplained) * uniform(word, 3)
    left = ((leaving - per_surplus * expected) + scatter) + per_surplus * after
    returning = eta * left + sqrt(scale * (eta * (1.0 - eta))) * uniform(word, 4)
    return after, left, returning


@inlined
def count_events(
    dim: Lanes,
    photons: Lanes,
    spontaneous: Lanes,
    arrivals: Lanes,
    seeds: Lanes,
    gain: Lanes,
    loss: Lanes,
    eta: Lanes,
    word: Lanes,
) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """Run the step's photon events one by one in the `dim` lanes.

    Moments cannot tell when the last photon leaves or a seed takes, and those make the bursts.
    Returns both kinds of photons at the end, all that left, and those that will come back.
    """
    time = where(dim, 0.0, 1.0)
    # Arrivals are evenly spaced from a random start, so each is uniform over the step.
    spacing = 1.0 / maximum(arrivals, 2.0**-20)
    first_arrival = fraction(word, 4) * spacing
    stop = where(dim, minimum(first_arrival, 1.0), 1.0)
    left = returning = where(dim, 0.0, 0.0)
    set_aside, turnover = gain - seeds, gain + loss
    first_photon = set_aside > 0.0
    stream = word
    for _ in range(_MOST_EVENTS):
        wait, choice, stream = next_event(stream)
        # The rates, stacked: a photon leaves, one is born, then the same for spontaneous ones.
        seeking = first_photon & (photons < 0.5)
        up_to_leaving = loss * photons
        up_to_birth = where(seeking, gain * spontaneous, seeds + turnover * photons)
        up_to_spontaneous = up_to_birth + set_aside
        total = up_to_birth + (set_aside + loss * spontaneous)

        happens = wait < total * (stop - time)
        time = where(happens, time + wait / total, stop)
        level = choice * total
        leaves = happens & (level < up_to_leaving)
        leaves_or_born = happens & (level < up_to_birth)
        not_escaping = happens & (level < up_to_spontaneous)
        emitted, escapes = not_escaping ^ leaves_or_born, happens ^ not_escaping
        arrives = ~happens & (stop < 1.0)

        grown = where(leaves_or_born | arrives, photons + 1.0, photons)
        photons = where(leaves, photons - 1.0, grown)
        spontaneous = where(emitted, spontaneous + 1.0, spontaneous)
        spontaneous = where(escapes | (leaves_or_born & seeking), spontaneous - 1.0, spontaneous)
        left = where(leaves | escapes, left + 1.0, left)
        returning = where(happens & (level < eta * up_to_leaving), returning + 1.0, returning)
        stop = where(arrives, minimum(stop + spacing, 1.0), stop)
        # A lane in which nothing came about is at the step's end, and stays as it is.
        if not any_lane(happens | arrives):
            break
    return photons, spontaneous, left, returning
