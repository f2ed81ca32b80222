"""Step control: the method and step of a run, from its own parameters and input alone.

Only +, ×, ÷ and square roots decide a step, so every machine takes the same one.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

from laser_rc.arrays import Extent
from laser_rc.models.simulated import LANES, Stepping, whole_steps
from laser_rc.validation import InputError

if TYPE_CHECKING:
    from laser_rc.models.counting.laser import Laser

# The longest leap, in units of each time scale. benchmarks/accuracy.py checks what they give.
_CAVITY_LIFETIMES = 1.05
_RELAXATION_RADIANS = 0.32
_PEAK_RELAXATION_RADIANS = 0.42
_CARRIER_LIFETIMES = 0.2
_GAIN_PER_CARRIER = 0.0045
_STEPS_PER_DELAY = 2
_RECURRENCE_STEPS_PER_LEAP = 100
_FEWEST_AT_THRESHOLD, _FEWEST_PRESENT = 20, 4  # carriers
_MOST_EVENTS_PER_STEP = 100
_EVENTS_PER_LEAP = 5.0  # which take as long as one leap of a dim laser
_FEWEST_GOING = 1.8  # photons that leave or are absorbed in a step
_FEWEST_ROUNDED, _MOST_LEAVING_ONE_BY_ONE = 6, 1000


class Shape(NamedTuple):
    """How a run is simulated."""

    method: str
    """An engine's name, or `events`: every event, on lanes."""
    detector: str
    filtered: bool
    absorbs: bool
    nodes: int
    samples: int
    channels: int
    bins: int
    """Readings of the light in a slot: one, unless it is filtered."""
    steps: int
    """Per slot; 0 for exact events."""
    delay_steps: int

    @property
    def in_lanes(self) -> bool:
        return self.method in ("fast", "events")

    @property
    def kernel(self) -> tuple[str, str, bool, bool]:
        """What runs must share to be simulated side by side."""
        return self.method, self.detector, self.filtered, self.absorbs

    @property
    def lanes(self) -> int:
        return LANES if self.in_lanes else 1


def event_rate(laser: Laser, pump: float) -> float:
    """Events per second. Each carrier comes and goes, and so does each photon that it makes."""
    # Below threshold, few carriers make a photon.
    on_axis = laser.coupling / laser.total_decay
    share = min(1.0, on_axis + max(0.0, 1 - (1 - laser.eta) / pump)) if pump else 0.0
    per_photon = 1 + laser.eta + 2 * laser.absorption / laser.cavity_decay
    return pump * laser.threshold_pump * (2 + share * per_photon / (1 - laser.eta))


def _step_rate(laser: Laser, peak_pump: float, *, of_carriers: bool = True) -> float:
    """Steps per second that resolve the fastest time scale of the light, and of the carriers."""
    decay, k = laser.total_decay, laser.cavity_decay
    turnover = k + laser.absorption
    usual, brightest = laser.p_dc / (1 - laser.eta), peak_pump / (1 - laser.eta)
    rate = max(
        turnover / _CAVITY_LIFETIMES,
        # Both of these overstate the noise, so their demands add.
        math.sqrt(decay * turnover * usual) / _RELAXATION_RADIANS
        + laser.coupling / _GAIN_PER_CARRIER * of_carriers,
        math.sqrt(decay * turnover * brightest) / _PEAK_RELAXATION_RADIANS,
        decay * (1 + brightest * (turnover / k)) / _CARRIER_LIFETIMES * of_carriers,
        _STEPS_PER_DELAY / laser.delay if laser.eta else 0,
    )
    return rate * max(1.0, _round_trip_refinement(laser))


def _round_trip_refinement(laser: Laser) -> float:
    """Each round trip blurs a photon's timing by a step, and strong feedback makes many."""
    if round(laser.delay / laser.node_spacing, 6) % 1 == 0:
        return 0.55 + 1.5 * laser.eta
    # A delay that falls between two steps blurs more.
    return 4.5 * laser.eta * max(1.0, 0.65 / math.sqrt(1 - laser.eta))


def delay_in_steps(laser: Laser, steps: int) -> float:
    return max(1.0, round(laser.delay / laser.node_spacing * steps, 4))


def dim_below(laser: Laser, steps: int) -> float:
    """A lane with fewer photons takes exact events: too few happen in a step for a leap."""
    step = laser.node_spacing / steps
    loss = laser.cavity_decay * step
    leaving = _FEWEST_GOING + 4.5 * laser.eta if laser.eta else 0.0
    if laser.detector != "instant" and laser.counts_photons:
        # Rounding a leap's count to whole photons would show in a slot that gets few.
        needed = _FEWEST_ROUNDED / (steps * (1 - laser.eta))
        most = _MOST_LEAVING_ONE_BY_ONE if laser.detector == "photodiode" else _FEWEST_GOING
        leaving = max(leaving, min(needed, most))
    return max(3 + laser.eta, leaving / loss, _FEWEST_GOING / (loss + laser.absorption * step))


def _choose_method(laser: Laser, extent: Extent) -> tuple[str, float]:
    """The method, and its steps per second."""
    peak_pump, pump = laser.peak_pump(extent), laser.usual_pump(extent)
    leaps = _step_rate(laser, peak_pump)
    if laser.engine != "fast":
        return laser.engine, leaps
    # Leaps treat the carriers as a fluid, which a few are not.
    carriers, events = laser.threshold_carriers, event_rate(laser, pump)
    few = carriers < _FEWEST_AT_THRESHOLD or carriers * pump < _FEWEST_PRESENT
    if not few and events >= _EVENTS_PER_LEAP * leaps:
        return "fast", leaps
    # Events are exact in a step of any length. Only the delay line needs short ones.
    ticks = _step_rate(laser, peak_pump, of_carriers=False) if laser.eta else 0.0
    ticks = max(ticks, event_rate(laser, peak_pump) / _MOST_EVENTS_PER_STEP)
    cheaper = events + _EVENTS_PER_LEAP * ticks < _EVENTS_PER_LEAP * leaps
    return ("events", ticks) if few or cheaper else ("fast", leaps)


def _fewest_bins(laser: Laser) -> float:
    """The readings of a slot from which a filter gets its variance to about 1%."""
    if laser.detector != "instant":
        return laser.fewest_bins
    radians = 2 * math.pi * (laser.bandwidth or 0) * laser.node_spacing
    # The light within a bin is lost.
    lifetimes = (laser.cavity_decay + laser.absorption) * laser.node_spacing
    return 3 * math.sqrt(lifetimes * (lifetimes + min(radians, 4 * lifetimes)))


def choose_shape(laser: Laser, extent: Extent) -> Shape:
    """The method and step that keep the accuracy contract; refuses a run past the limits."""
    laser.check_size(extent)
    laser.check_count(extent)
    method, rate = _choose_method(laser, extent)
    filtered, leaps = laser.bandwidth is not None, laser.node_spacing * rate
    steps = whole_steps(max(leaps, _fewest_bins(laser)) if filtered else leaps)
    bins = steps if filtered else 1
    if method == "exact":
        steps = 0
    elif method == "recurrence":
        if laser.time_step and laser.time_step * (laser.cavity_decay + laser.absorption) > 1:
            raise InputError("time_step must be below the photon lifetime, 1/cavity_decay")
        step = laser.time_step or 1 / (_RECURRENCE_STEPS_PER_LEAP * rate)
        steps = bins * max(1, math.ceil(laser.node_spacing / step / bins - 1e-9))
    delay_steps = int(delay_in_steps(laser, steps)) if steps else 0
    sizes = laser.nodes, extent.samples, extent.channels
    shape = Shape(method, laser.detector, filtered, laser.absorbs, *sizes, bins, steps, delay_steps)
    laser.check_steps(Stepping(steps, bins), laser.delay)
    _check_precision(laser, shape)
    return shape


def _check_precision(laser: Laser, shape: Shape) -> None:
    if shape.method not in ("fast", "rate-equations", "langevin"):
        return
    # Rounding the carriers must add far less noise than their own events do.
    decay = laser.total_decay * laser.node_spacing / shape.steps
    if laser.threshold_carriers > 5e12 * decay or decay < 1e-6:
        raise InputError(
            f"{laser.threshold_carriers:.2g} carriers change too slowly for single precision; "
            "raise beta, carrier_decay or node_spacing, or use engine: exact"
        )
