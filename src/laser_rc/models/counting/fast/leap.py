"""One step of a bright laser, drawn from its moments.

Time is counted in steps. `net_gain` is (β g (n − n_tr) − k) h, and `loss` is k h.
Each step waits for the one before, so formulas are arranged for short chains of operations.
"""

from laser_rc.kernels.compiling import inlined
from laser_rc.kernels.lanes import Lanes, maximum, nearest, sqrt
from laser_rc.kernels.variates import BELL_KURTOSIS, UNIFORM_VARIANCE, bell, uniform

_PER_UNIFORM = 1 / UNIFORM_VARIANCE


@inlined
def carriers_over_step(
    carriers: Lanes,
    photons: Lanes,
    arrivals: Lanes,
    supply: Lanes,
    saturation: Lanes,
    decay: Lanes,
    coupling: Lanes,
    loss: Lanes,
    absorption: Lanes,
    absorbs: bool,
    is_random: bool,
) -> tuple[Lanes, Lanes]:
    """The carriers' mean over the step, from their slope and curvature, and that slope."""
    # One more than the photons: each also feels the carrier that its own birth used up.
    damping = (decay + coupling if is_random else decay) + saturation
    rise = supply - carriers * damping
    photon_rise = arrivals + (coupling * carriers - loss) * photons
    bend = (coupling * (1 / 6)) * carriers
    if absorbs:
        rise = rise + absorption * (photons - 1.0 if is_random else photons)
        photon_rise = photon_rise - absorption * photons
        bend = bend - absorption * (1 / 6)
    mean = (carriers + rise * (1 / 2 - damping * (1 / 6))) - bend * photon_rise
    return maximum(mean, 0.0), rise


@inlined
def photons_over_step(
    photons: Lanes, inflow: Lanes, net_gain: Lanes, saturation: Lanes, carrier_rise: Lanes
) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """The mean photons at the step's end and over it, their first slope, and a photon's growth."""
    # (exp(x) - 1) / x is what becomes of a photon that arrives at a random time in the step.
    square = net_gain * net_gain
    curve = (1 / 6 + net_gain * (1 / 24)) + square * (1 / 120)
    growth, mean_growth = (1.0 + net_gain * 0.5) + square * curve, 0.5 + net_gain * curve
    slope = inflow + net_gain * photons
    # A rising gain acts late.
    average = (photons - (saturation * (1 / 12)) * carrier_rise) + slope * mean_growth
    return photons + slope * growth, average, slope, growth


@inlined
def leap(
    photons: Lanes,
    arrivals: Lanes,
    seeds: Lanes,
    transitions: Lanes,
    net_gain: Lanes,
    loss: Lanes,
    eta: Lanes,
    saturation: Lanes,
    carrier_rise: Lanes,
    word: Lanes,
) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """Draw the step from the moments of the linear birth-death process.

    `seeds` is the mean number of spontaneous photons that join the stimulated ones,
    `transitions` the births and absorptions per photon, and `saturation` is β g S h. Returns the
    photons at the end, the births less the absorptions, the photons that left, and those among
    them that will come back.
    """
    inflow = arrivals + seeds
    expected, average, slope, growth = photons_over_step(
        photons, inflow, net_gain, saturation, carrier_rise
    )

    # Chance births lower the gain for the rest of the step, which takes back some of their noise.
    turnover = loss + transitions * maximum(1.0 - saturation, 0.0)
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
    spread = _PER_UNIFORM + (net_gain + loss) * (loss * (_PER_UNIFORM / 3))
    scatter = sqrt(leaving * (spread - loss_share * spread)) * uniform(word, 3)
    left_anyway = (leaving - per_surplus * expected) + scatter
    left = left_anyway + per_surplus * after
    born = (left_anyway - (photons + arrivals)) + (1.0 + per_surplus) * after
    split = sqrt(leaving * (eta * (1.0 - eta) * _PER_UNIFORM)) * uniform(word, 4)
    return after, born, left, eta * left + split
