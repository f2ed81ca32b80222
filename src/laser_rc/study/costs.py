"""Estimates of time, disk and memory. They size batches and jobs and never touch a result."""

import math

from laser_rc.models.counting.stepping import Shape, estimate_seconds
from laser_rc.study.grid import Cell
from laser_rc.study.suitability import count_targets

_BASE_MEMORY = 700e6


def simulation_seconds(cell: Cell) -> float:
    return estimate_seconds(cell.laser, cell.scoring.input.extent, cell.shape)


def scoring_seconds(cell: Cell) -> float:
    scoring, nodes = cell.scoring, cell.shape.nodes
    products = nodes / 2 + count_targets(scoring.measure, scoring.input.task)
    per_value = 4e-9 + 6e-11 * products + 2e-8 * (scoring.readout.efficiency < 1)
    return 1.2e-3 + cell.shape.samples * nodes * per_value + 2e-10 * nodes**3


def stored_bytes(cell: Cell) -> float:
    """A compressed count takes about as many bits as the usual count has."""
    laser = cell.laser
    pump = (laser.p_dc + 0.5 * laser.depth * cell.scoring.input.extent.rms) / (1 - laser.eta)
    count = 2 + max(0.0, pump - 0.9) / laser.beta
    if laser.detector == "integrate":
        count *= max(1.0, laser.cavity_decay * laser.node_spacing)
    bits = 26 if laser.engine == "rate-equations" else 1.5 + math.log2(count)
    return 150 + cell.shape.samples * cell.shape.nodes * bits / 8


def thread_memory(shape: Shape, runs: int, targets: int) -> float:
    """Bytes for one batch: responses, their stored form, a readout and the delay lines."""
    readout = 8 * (shape.samples * (2 * shape.nodes + 4 * targets) + 12 * shape.nodes**2)
    return 2.5 * runs * shape.response_bytes + readout + 128 * (shape.delay_steps + shape.samples)


def job_memory(per_thread: float, threads: int) -> float:
    return _BASE_MEMORY + threads * per_thread
