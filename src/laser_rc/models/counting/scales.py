"""The numbers that decide a run's method, step and cost."""

from __future__ import annotations

from typing import TYPE_CHECKING

from laser_rc.arrays import Extent

if TYPE_CHECKING:
    from laser_rc.models.counting.laser import Laser


class Scales:
    """Worked out once, since a plan asks for them at each of up to a million points."""

    def __init__(self, laser: Laser, extent: Extent) -> None:
        self.eta, self.escaping, self.p_dc = laser.eta, laser.escaping, laser.p_dc
        self.spacing, self.delay = laser.node_spacing, laser.delay
        self.decay, self.loss = laser.total_decay, laser.cavity_decay
        self.coupling, self.absorption = laser.coupling, laser.absorption
        self.threshold_pump, self.carriers = laser.threshold_pump, laser.threshold_carriers
        self.peak_pump = laser.peak_pump(extent)
        self.usual_pump = laser.usual_below(self.peak_pump)
        self.swing = laser.depth * extent.rms

    def event_rate(self, pump: float) -> float:
        """Per second. Each carrier comes and goes, and so does each photon that it makes."""
        # Below threshold, few carriers make a photon.
        share = self.coupling / self.decay
        if pump > self.escaping:
            share = min(1.0, share + (1 - self.escaping / pump))
        per_photon = 1 + self.eta + 2 * self.absorption / self.loss
        return pump * self.threshold_pump * (2 + share * per_photon / self.escaping)
