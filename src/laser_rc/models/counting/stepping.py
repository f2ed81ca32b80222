"""Step control: the method and step of a run, from its own parameters and input alone.

Only +, ×, ÷ and square roots decide a step, so every machine takes the same one.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

from laser_rc.arrays import Extent
from laser_rc.models.counting.scales import Scales
from laser_rc.models.simulated import Stepping, whole_steps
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
    def kernel(self) -> tuple[str, str, bool, bool]:
        """What runs must share to be simulated side by side."""
        return self.method, self.detector, self.filtered, self.absorbs


def _step_rate(of: Scales, *, of_carriers: bool = True) -> float:
    """Steps per second that resolve the fastest time scale of the light, and of the carriers."""
    decay, turnover = of.decay, of.loss + of.absorption
    usual, brightest = of.p_dc / of.escaping, of.peak_pump / of.escaping
    rate = max(
        turnover / _CAVITY_LIFETIMES,
        # Both of these overstate the noise, so their demands add.
        math.sqrt(decay * turnover * usual) / _RELAXATION_RADIANS
        + of.coupling / _GAIN_PER_CARRIER * of_carriers,
        math.sqrt(decay * turnover * brightest) / _PEAK_RELAXATION_RADIANS,
        decay * (1 + brightest * (turnover / of.loss)) / _CARRIER_LIFETIMES * of_carriers,
        _STEPS_PER_DELAY / of.delay if of.eta else 0,
    )
    return rate * max(1.0, _round_trip_refinement(of))


def _round_trip_refinement(of: Scales) -> float:
    """Each round trip blurs a photon's timing by a step, and strong feedback makes many."""
    if abs(math.remainder(of.delay / of.spacing, 1)) < 5e-7:
        return 0.55 + 1.5 * of.eta
    # A delay that falls between two steps blurs more.
    return 4.5 * of.eta * max(1.0, 0.65 / math.sqrt(of.escaping))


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


def _choose_method(engine: str, of: Scales) -> tuple[str, float]:
    """The method, and its steps per second."""
    leaps = _step_rate(of)
    if engine != "fast":
        return engine, leaps
    # Leaps treat the carriers as a fluid, which a few are not.
    events = of.event_rate(of.usual_pump)
    few = of.carriers < _FEWEST_AT_THRESHOLD or of.carriers * of.usual_pump < _FEWEST_PRESENT
    if not few and events >= _EVENTS_PER_LEAP * leaps:
        return "fast", leaps
    # Events are exact in a step of any length. Only the delay line needs short ones.
    ticks = _step_rate(of, of_carriers=False) if of.eta else 0.0
    ticks = max(ticks, of.event_rate(of.peak_pump) / _MOST_EVENTS_PER_STEP)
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


def choose_shape(laser: Laser, extent: Extent, scales: Scales | None = None) -> Shape:
    """The method and step that keep the accuracy contract; refuses a run past the limits."""
    of = scales or Scales(laser, extent)
    laser.check_size(extent)
    laser.check_count(of.peak_pump)
    method, rate = _choose_method(laser.engine, of)
    filtered, leaps = laser.bandwidth is not None, of.spacing * rate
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
    laser.check_steps(Stepping(steps, bins), of.delay)
    _check_precision(of, shape)
    return shape


def _check_precision(of: Scales, shape: Shape) -> None:
    if shape.method not in ("fast", "rate-equations", "langevin"):
        return
    # Rounding the carriers must add far less noise than their own events do.
    decay = of.decay * of.spacing / shape.steps
    if of.carriers > 5e12 * decay or decay < 1e-6:
        raise InputError(
            f"{of.carriers:.2g} carriers change too slowly for single precision; "
            "raise beta, carrier_decay or node_spacing, or use engine: exact"
        )
