"""From lasers to the lanes of the tuned kernel."""

from collections.abc import Sequence

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.kernels.lanes import PART, WIDEST
from laser_rc.kernels.pool import LaneRun, Pool
from laser_rc.models.counting.fast.kernel import Row, compile_kernel
from laser_rc.models.counting.laser import Laser
from laser_rc.models.counting.stepping import Shape, delay_in_steps, dim_below
from laser_rc.models.drive import noise_seed
from laser_rc.models.engines.batch import Engine, Feed
from laser_rc.models.simulated import LANES

_ROWS = tuple(Row)


def _column(values: dict[Row, float]) -> Floats:
    return np.array([values.get(row, 0.0) for row in _ROWS], np.float32)


_IDLE = _column({Row.DECAY: 0.1, Row.COUPLING: 0.1, Row.LOSS: 0.1, Row.STEPS_LEFT: np.inf})
"""A dark laser whose slot never ends."""


def _lane_run(laser: Laser, shape: Shape, first_drive: float) -> LaneRun:
    step, steps_per_slot = laser.node_spacing / shape.steps, shape.steps // shape.bins
    carriers = min(max(laser.p_dc + first_drive, 0.0), 1.0) * laser.threshold_carriers
    values = {
        Row.DECAY: laser.total_decay * step,
        Row.COUPLING: laser.coupling * step,
        Row.LOSS: laser.cavity_decay * step,
        Row.ABSORPTION: laser.absorption * step,
        Row.ETA: laser.eta,
        Row.FIRST_PHOTON: not laser.every_photon,
        Row.DIM_BELOW: dim_below(laser, shape.steps),
        Row.LATE_SHARE: delay_in_steps(laser, shape.steps) - shape.delay_steps,
        Row.STEPS_PER_SLOT: steps_per_slot,
        Row.CARRIERS: round(carriers) if shape.method == "events" else carriers,
        Row.IN_TRANSIT: 0.5,
        Row.GAIN: laser.coupling * step * carriers,
    }
    in_flight = np.zeros(shape.delay_steps if laser.eta else 0, np.float32)
    return LaneRun(
        _column(values), noise_seed(laser).generate_state(4), steps_per_slot, [in_flight]
    )


def _feed(laser: Laser, shape: Shape) -> Feed:
    """The kernel takes the carriers that are pumped in a step."""
    threshold = laser.threshold_pump * (laser.node_spacing / shape.steps)
    return Feed(shape.bins, np.float32, laser.p_dc * threshold, threshold, 0.0)


def tuned_engine(
    lasers: Sequence[Laser], shapes: Sequence[Shape], first_drives: Sequence[float]
) -> Engine:
    method, detector, filtered, absorbs = shapes[0].kernel
    whole = method == "fast" and detector != "instant" and not filtered
    runs = list(map(_lane_run, lasers, shapes, first_drives))
    # Without noise a step needs few registers, so more lanes can hide its latency.
    widest = LANES if method == "rate-equations" and len(runs) > WIDEST else WIDEST
    width = PART if len(runs) <= PART else widest
    pool = Pool(runs, compile_kernel(method, detector, whole, absorbs, width), width, _IDLE)
    return Engine(list(map(_feed, lasers, shapes)), pool.advance, in_lanes=True)
