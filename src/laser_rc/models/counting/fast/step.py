"""What one step does to the laser, by each method. Rates are per step."""

from typing import Any

from laser_rc.kernels.compiling import inlined
from laser_rc.kernels.lanes import Lanes, any_lane, maximum, rounded, sqrt, where
from laser_rc.kernels.variates import UNIFORM_VARIANCE, uniform
from laser_rc.models.counting.fast.events import State, count_events
from laser_rc.models.counting.fast.leap import carriers_over_step, leap, photons_over_step

Outcome = tuple[State, Lanes, Lanes, Lanes, Lanes, Lanes]
"""The new state; the photons that left, and those of them that will return; the mean number of
spontaneous photons that were emitted but not followed; the gain; whether events were counted."""


@inlined
def event_step(
    state: State, rates: Any, pump: Lanes, arrivals: Lanes, word: Lanes, absorbs: bool
) -> Outcome:
    """Every event of carriers and photons, which is the quickest way if there are few."""
    decay, coupling, loss, eta, first_photon, dim_below, absorption = rates
    chosen = dim_below > 0.0
    carriers, photons, spontaneous, left, returning = count_events(
        chosen,
        state,
        (pump, decay - coupling, coupling, loss, eta, first_photon, absorption),
        arrivals,
        word,
        True,
        absorbs,
    )
    return (carriers, photons, spontaneous), left, returning, where(chosen, 0.0, 0.0), loss, chosen


@inlined
def mean_step(state: State, rates: Any, pump: Lanes, arrivals: Lanes, absorbs: bool) -> Outcome:
    """The rate equations: the mean of a leap with every photon."""
    carriers, photons, none = state
    decay, coupling, loss, eta, _, _, absorption = rates
    saturation = rounded(coupling * photons)
    mean_carriers, rise = carriers_over_step(
        carriers,
        photons,
        arrivals,
        pump,
        saturation,
        decay,
        coupling,
        loss,
        absorption,
        absorbs,
        False,
    )
    gain = rounded(coupling * mean_carriers)
    net_gain = coupling * mean_carriers - (loss + absorption if absorbs else loss)
    after, average, _, _ = photons_over_step(photons, arrivals + gain, net_gain, saturation, rise)
    after, left = maximum(after, 0.0), maximum(loss * average, 0.0)
    born = left + (after - (photons + arrivals))
    change = (pump - (decay - coupling) * mean_carriers) - born
    return (carriers + change, after, none), left, rounded(eta * left), none, gain, none > 0.0


@inlined
def leap_step(
    state: State,
    rates: Any,
    pump: Lanes,
    arrivals: Lanes,
    word: Lanes,
    last_gain: Lanes,
    absorbs: bool,
) -> Outcome:
    """Carriers as a fluid. Photons leap, but are counted one by one where they are few."""
    carriers, photons, spontaneous = state
    decay, coupling, loss, eta, first_photon, dim_below, absorption = rates
    off_axis = decay - coupling

    # The pump and the decay off axis bring their shot noise. Its size comes from the step before,
    # so that this one need not wait for the root.
    variance = (pump + (off_axis / coupling) * last_gain) * (1 / UNIFORM_VARIANCE)
    supply = pump + sqrt(variance) * uniform(word, 5)
    saturation = rounded(coupling * photons)
    mean_carriers, rise = carriers_over_step(
        carriers,
        photons,
        arrivals,
        supply,
        saturation,
        decay,
        coupling,
        loss,
        absorption,
        absorbs,
        True,
    )

    gain, net_gain = rounded(coupling * mean_carriers), coupling * mean_carriers - loss
    transitions = gain
    if absorbs:
        transitions, net_gain = gain + absorption, net_gain - absorption
    seeds, unfollowed = rounded((1.0 - first_photon) * gain), rounded(first_photon * gain)
    after, born, left, returning = leap(
        photons, arrivals, seeds, transitions, net_gain, loss, eta, saturation, rise, word
    )
    # Each photon emitted on axis has cost one carrier, and each that was absorbed gave one.
    supplied = photons + arrivals
    change = (supply - (off_axis + first_photon * coupling) * mean_carriers) - born
    dim = supplied < dim_below
    if any_lane(dim):
        _, counted, remaining, counted_left, counted_returning = count_events(
            dim,
            (mean_carriers, photons, spontaneous),
            (pump, off_axis, coupling, loss, eta, first_photon, absorption),
            arrivals,
            word,
            False,
            absorbs,
        )
        gained = (counted - supplied) + (remaining - spontaneous)
        change = where(dim, (supply - off_axis * mean_carriers) - (counted_left + gained), change)
        after, left = where(dim, counted, after), where(dim, counted_left, left)
        returning = where(dim, counted_returning, returning)
        unfollowed, spontaneous = where(dim, 0.0, unfollowed), remaining
    return (carriers + change, after, spontaneous), left, returning, unfollowed, gain, dim
