"""Estimates of a run's time, disk and memory. They size batches and jobs, and touch no result."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from laser_rc.arrays import Extent
from laser_rc.models.base import Layout
from laser_rc.models.counting.scales import Scales
from laser_rc.models.counting.stepping import Shape
from laser_rc.models.simulated import LANES, PIECE_SLOTS, SECONDS_PER_BIN, Stepping

if TYPE_CHECKING:
    from laser_rc.models.counting.laser import Laser

# One core's time for one run's share of the work.
_SECONDS_PER_LEAP, _SECONDS_WHEN_DIM = 1.0e-9, 3.4e-9


def estimate_layout(laser: Laser, extent: Extent, of: Scales, shape: Shape) -> Layout:
    bits = _bits_per_count(of, laser.detector) if laser.counts_photons else 26
    if shape.method in ("fast", "rate-equations"):
        return _of_leaps(of, shape, bits)
    events = of.event_rate(of.usual_pump)
    # The pilot of `langevin` takes about twice the steps of a leap.
    steps = shape.steps * (1 + (shape.method == "langevin"))
    layout = laser.layout_of(extent, shape.method, Stepping(steps, shape.bins), events * of.spacing)
    if shape.method == "exact":  # it holds each photon in flight
        layout = layout._replace(memory=layout.memory + 16 * of.eta * events * of.delay)
    shared = shape.kernel if shape.method == "events" else layout.shared
    return layout._replace(shared=shared, stored_bits=bits)


def _of_leaps(of: Scales, shape: Shape, bits: float) -> Layout:
    method, _, filtered, _, nodes, samples, _, bins, steps, delay_steps = shape
    dim = _dim_share(of) if method == "fast" else 0.0
    per_slot = steps * (_SECONDS_PER_LEAP + dim * _SECONDS_WHEN_DIM)
    seconds = samples * nodes * (per_slot + filtered * bins * SECONDS_PER_BIN)
    memory = 4 * (delay_steps + max(PIECE_SLOTS, 12 * nodes * bins))
    # A dim lane holds up the others, and lanes that share their slots and delay go quicker.
    order = (round(2.4 * dim), samples * nodes * steps, steps, delay_steps)
    return Layout(shape.kernel, seconds, LANES, bits, memory, order)


def _dim_share(of: Scales) -> float:
    """Of steps in which some lane takes events; a fit to 400 timed lasers, good to 20%."""
    if of.p_dc <= of.escaping:
        return 1.0
    # Feedback keeps a laser lit between its bursts; a swing of the pump puts it out.
    brightness = (of.p_dc / of.escaping - 1) * (of.threshold_pump / of.loss) ** 0.4
    return 1 / (1 + (brightness * (0.45 + of.eta) / (1 + of.swing) / 1.5) ** 2)


def _bits_per_count(of: Scales, detector: str) -> float:
    """A compressed count takes about as many bits as the usual count has."""
    pump = (of.p_dc + 0.5 * of.swing) / of.escaping
    count = 2 + max(0.0, pump - 0.9) * of.threshold_pump / of.loss
    if detector != "instant":
        count *= max(1.0, of.loss * of.spacing)
    return 1.5 + math.log2(count)
