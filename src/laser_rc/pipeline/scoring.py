"""Each measure as a function from a run's responses to its score."""

from collections.abc import Callable

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.models.counting.drive import clipped_share
from laser_rc.models.counting.parameters import Laser
from laser_rc.readout import light, metrics
from laser_rc.readout.detector import detect
from laser_rc.readout.memory import MemoryCapacity, ProcessingCapacity, taps
from laser_rc.readout.ridge import RidgeReadout
from laser_rc.store.scores import Score
from laser_rc.study.grid import Scoring
from laser_rc.study.measures import quantities_of
from laser_rc.tasks.generators import waveforms
from laser_rc.tasks.options import Memory, Pattern

Scorer = Callable[[list[Laser], list[Floats]], Score]
"""Takes a run and its replicates, and their responses."""

BASELINE_TAPS = 10
_G2_DELAYS, _TRACE_DELAYS, _LEAST_SLOTS = 2.5, 5, 64


def _prediction(scoring: Scoring) -> Scorer:
    task, (u, target) = scoring.input.task, scoring.input.series
    readout = RidgeReadout(
        target, warmup=task.warmup, train=task.train, ridge=scoring.readout.ridge
    )
    wanted = readout.test_targets[:, 0]
    linear = readout.fit(taps(u, BASELINE_TAPS)).prediction
    baselines = {
        "repeat_nmse": metrics.nmse(wanted, u[-task.test :]),
        "linear_nmse": metrics.nmse(wanted, linear),
    }
    if task.levels:
        baselines["linear_error_rate"] = metrics.error_rate(wanted, linear, task.levels)

    def score(_: list[Laser], responses: list[Floats]) -> Score:
        fit = readout.fit(responses[0])
        output = fit.prediction[:, 0]
        found: Score = {
            "nmse": metrics.nmse(wanted, output),
            "validation_nmse": fit.validation_nmse[0],
            "chosen_ridge": fit.ridge[0],
            "output": output,
            "target": wanted,
            "error": output - wanted,
            "weights": fit.weights[:, 0],
        }
        if task.levels:
            rate = metrics.error_rate(wanted, output, task.levels)
            found |= {"error_rate": rate, "symbol_error_rate": rate}
        if isinstance(task, Pattern):
            start = -(task.warmup + task.train + task.horizon) % task.period
            shapes = waveforms(task.period) + target.min()
            found["recognition"] = metrics.recognition(wanted[start:], output[start:], shapes)
        return found | baselines

    return score


def _memory(scoring: Scoring) -> Scorer:
    task, u = scoring.input.task, scoring.input.series.input
    memory = MemoryCapacity(
        u, warmup=task.warmup, train=task.train, max_lag=task.max_lag, ridge=scoring.readout.ridge
    )
    linear = memory.score(taps(u, BASELINE_TAPS)).total

    def score(_: list[Laser], responses: list[Floats]) -> Score:
        recall = memory.score(responses[0])
        return {
            "memory_capacity": recall.total,
            "memory": recall.by_lag,
            "validation_memory_capacity": recall.validation_total,
            "chosen_ridge": recall.ridge,
            "memory_floor": memory.floor,
            "linear_memory_capacity": linear,
        }

    return score


def _capacity(scoring: Scoring) -> Scorer:
    task = scoring.input.task
    assert isinstance(task, Memory)
    options = task.model_dump(
        include={"warmup", "train", "max_lag", "max_degree", "terms_per_degree"}
    )
    capacity = ProcessingCapacity(
        scoring.input.series.input, ridge=scoring.readout.ridge, **options
    )

    def score(_: list[Laser], responses: list[Floats]) -> Score:
        found = capacity.score(responses[0])
        return {
            "capacity": found.total,
            "capacity_by_degree": found.by_degree,
            "validation_capacity": found.validation_total,
            "capacity_threshold": capacity.threshold,
        }

    return score


def _consistency(scoring: Scoring) -> Scorer:
    warmup = scoring.input.task.warmup
    return lambda _, responses: {
        "consistency": metrics.consistency(*(r[warmup:] for r in responses))
    }


def _light(scoring: Scoring) -> Scorer:
    def score(lasers: list[Laser], responses: list[Floats]) -> Score:
        laser, signal = lasers[0], responses[0][scoring.input.task.warmup :].ravel()
        delay = max(laser.delay / laser.node_spacing, _LEAST_SLOTS)
        match scoring.measure:
            case "g2_lag":
                lags = min(round(_G2_DELAYS * delay), len(signal) // 2)
                return {"g2_lag": light.g2(signal, lags, counts=laser.counts_photons)}
            case "spectrum":
                return {"spectrum": light.spectrum(signal, laser.node_spacing)}
            case "trace":
                return {"trace": signal[: round(_TRACE_DELAYS * delay)].astype(float)}
        g2 = light.g2(signal, counts=laser.counts_photons)[0]
        return {"photons": np.mean(signal, dtype=float), "g2": g2}

    return score


_SCORERS = {
    **dict.fromkeys(("nmse", "error_rate", "symbol_error_rate", "output"), _prediction),
    "memory_capacity": _memory,
    "capacity": _capacity,
    "consistency": _consistency,
    **dict.fromkeys(("photons", "g2", "g2_lag", "spectrum", "trace"), _light),
}


def make_scorer(scoring: Scoring) -> Scorer:
    """The detector and then the measure. What runs share, such as baselines, is worked out once."""
    task, measure = scoring.input.task, _SCORERS[scoring.measure](scoring)
    training = slice(task.warmup, task.warmup + task.train)
    quantities = quantities_of(scoring.measure, task.kind)

    def score(lasers: list[Laser], responses: list[Floats]) -> Score:
        detected = [
            detect(
                response,
                scoring.readout,
                node_spacing=laser.node_spacing,
                training=training,
                counts=laser.counts_photons,
                seed=laser.seed,
            )
            for laser, response in zip(lasers, responses, strict=True)
        ]
        found = measure(lasers, detected)
        found["clipped_share"] = clipped_share(lasers[0], scoring.input.series.input)
        return {name: found[name] for name in quantities}

    return score
