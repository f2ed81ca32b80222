"""What one step does to the laser, by each method. Rates are per step."""

from typing import Any

from laser_rc.kernels.compiling import inlined
from laser_rc.kernels.lanes import Lanes, any_lane, maximum, sqrt, where
from laser_rc.kernels.variates import UNIFORM_VARIANCE, uniform
from laser_rc.models.counting.fast.events import State, count_events
from laser_rc.models.counting.fast.leap import carriers_over_step, leap

Outcome = tuple[State, Lanes, Lanes, Lanes, Lanes, Lanes]
"""The new state; the photons that left, and those of them that will return; the mean number of
spontaneous photons that were emitted but not followed; the gain; whether events were counted."""


@inlined
def event_step(state: State, rates: Any, pump: Lanes, arrivals: Lanes, word: Lanes) -> Outcome:
    """Every event of carriers and photons, which is the quickest way if there are few."""
    decay, coupling, loss, eta, first_photon, dim_below = rates
    chosen = dim_below > 0.0
    carriers, photons, spontaneous, left, returning = count_events(
        chosen,
        state,
        (pump, decay - coupling, coupling, loss, eta, first_photon),
        arrivals,
        word,
        True,
    )
    return (carriers, photons, spontaneous), left, returning, where(chosen, 0.0, 0.0), loss, chosen


@inlined
def leap_step(
    state: State, rates: Any, pump: Lanes, arrivals: Lanes, word: Lanes, noisy: bool
) -> Outcome:
    """Carriers as a fluid. Photons leap, but are counted one by one where they are few."""
    carriers, photons, spontaneous = state
    decay, coupling, loss, eta, first_photon, dim_below = rates
    off_axis = decay - coupling

    # The pump and the decay off axis bring their shot noise.
    supply = pump
    if noisy:
        variance = maximum(pump + off_axis * carriers, 0.0) * (1 / UNIFORM_VARIANCE)
        supply = pump + sqrt(variance) * uniform(word, 5)
    mean_carriers, rise = carriers_over_step(
        carriers, photons, arrivals, supply, decay, coupling, loss
    )

    gain = coupling * mean_carriers
    seeds = (1.0 - first_photon) * gain
    saturation = coupling * photons
    after, left, returning = leap(
        photons, arrivals, seeds, gain, loss, eta, saturation, coupling * rise, word, noisy
    )
    supplied, unfollowed = photons + arrivals, gain - seeds
    emitted = left + (after + (unfollowed - supplied))
    dim = supplied < dim_below
    if noisy and any_lane(dim):
        _, counted, remaining, counted_left, counted_returning = count_events(
            dim,
            (mean_carriers, photons, spontaneous),
            (pump, off_axis, coupling, loss, eta, first_photon),
            arrivals,
            word,
            False,
        )
        gained = (counted - supplied) + (remaining - spontaneous)
        emitted = where(dim, counted_left + gained, emitted)
        after, left = where(dim, counted, after), where(dim, counted_left, left)
        returning = where(dim, counted_returning, returning)
        unfollowed, spontaneous = where(dim, 0.0, unfollowed), remaining
    # Each photon emitted on axis has cost one carrier.
    carriers = (carriers + (supply - off_axis * mean_carriers)) - emitted
    return (carriers, after, spontaneous), left, returning, unfollowed, gain, dim
