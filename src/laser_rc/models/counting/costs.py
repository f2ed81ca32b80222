"""Estimates of a run's time, disk and memory. They size batches and jobs, and touch no result."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from laser_rc.arrays import Extent
from laser_rc.models.base import Layout
from laser_rc.models.counting.stepping import Shape, event_rate
from laser_rc.models.simulated import (
    PIECE_SLOTS,
    SECONDS_PER_BIN,
    SECONDS_PER_EVENT,
    SECONDS_PER_LANE_EVENT,
    SECONDS_PER_RECURRENCE_STEP,
)

if TYPE_CHECKING:
    from laser_rc.models.counting.laser import Laser

# One core's time for one run's share of the work.
_SECONDS_PER_LEAP, _SECONDS_WHEN_DIM = 1.0e-9, 3.4e-9


def estimate_layout(laser: Laser, extent: Extent, shape: Shape) -> Layout:
    filtering = shape.filtered * shape.bins * SECONDS_PER_BIN
    dim = _dim_share(laser, extent, shape)
    per_slot = _seconds_per_slot(laser, extent, shape, dim)
    seconds = shape.samples * shape.nodes * (per_slot + filtering)
    bits = _bits_per_count(laser, extent) if laser.counts_photons else 26
    # A dim lane holds up the others, and lanes that share their slots and delay go quicker.
    dimness = round(2.4 * dim)
    order = (dimness, shape.samples * shape.nodes * shape.steps, shape.steps, shape.delay_steps)
    return Layout(shape.kernel, seconds, shape.lanes, bits, _memory(laser, shape), order)


def _seconds_per_slot(laser: Laser, extent: Extent, shape: Shape, dim: float) -> float:
    swing = laser.depth * extent.rms * 0.58
    if shape.method == "exact":
        events_per_slot = 3 * max(laser.p_dc, swing) * laser.threshold_pump * laser.node_spacing
        events_per_slot *= 1 + 0.5 * laser.absorption / laser.cavity_decay
        return (shape.bins + events_per_slot / (1 - laser.eta)) * SECONDS_PER_EVENT
    if shape.method == "events":
        events = event_rate(laser, laser.usual_pump(extent)) * laser.node_spacing
        return (events + 2 * shape.steps) * SECONDS_PER_LANE_EVENT
    if shape.method == "recurrence":
        return shape.steps * SECONDS_PER_RECURRENCE_STEP
    return shape.steps * (_SECONDS_PER_LEAP + dim * _SECONDS_WHEN_DIM)


def _photons_per_pump(laser: Laser) -> float:
    return laser.threshold_pump / laser.cavity_decay


def _dim_share(laser: Laser, extent: Extent, shape: Shape) -> float:
    """Of steps in which some lane takes events; a fit to 400 timed lasers, good to 20%."""
    if shape.method != "fast":
        return 0.0
    # Feedback keeps a laser lit between its bursts; a swing of the pump puts it out.
    excess = max(0.0, laser.p_dc / (1 - laser.eta) - 1)
    margin = (
        excess
        * _photons_per_pump(laser) ** 0.4
        * (0.45 + laser.eta)
        / (1 + laser.depth * extent.rms)
    )
    return 1 / (1 + (margin / 1.5) ** 2)


def _bits_per_count(laser: Laser, extent: Extent) -> float:
    """A compressed count takes about as many bits as the usual count has."""
    pump = (laser.p_dc + 0.5 * laser.depth * extent.rms) / (1 - laser.eta)
    count = 2 + max(0.0, pump - 0.9) * _photons_per_pump(laser)
    if laser.detector != "instant":
        count *= max(1.0, laser.cavity_decay * laser.node_spacing)
    return 1.5 + math.log2(count)


def _memory(laser: Laser, shape: Shape) -> float:
    """The delay line and one piece of the response."""
    piece = 4 * max(PIECE_SLOTS, 12 * shape.nodes * shape.bins)
    if shape.method == "exact":
        in_flight = laser.eta / (1 - laser.eta) * laser.p_dc * laser.threshold_pump * laser.delay
        return 16 * in_flight + piece
    return (4 if shape.in_lanes else 8) * shape.delay_steps + piece
