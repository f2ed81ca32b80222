"""One step of a bright laser, drawn from its moments.

Time is counted in steps. `gain` is β g n h, the births per photon in a step, and `loss` is k h.
"""

from laser_rc.kernels.compiling import inlined
from laser_rc.kernels.lanes import Lanes, maximum, nearest, sqrt
from laser_rc.kernels.variates import BELL_KURTOSIS, UNIFORM_VARIANCE, bell, uniform


@inlined
def carriers_over_step(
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
