"""What a laser gives and takes. Any measure's map holds these if the wavelength is known."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.measures.base import Finish, Quantity, Run
from laser_rc.models.device import LIGHT_SPEED, Device
from laser_rc.store.scores import Score
from laser_rc.tasks import TaskData

_PLANCK_TIMES_LIGHT_SPEED = 6.62607015e-34 * LIGHT_SPEED
ENERGIES = {
    "output_power": Quantity("output power", "W"),
    "pump_energy": Quantity("pump energy per sample", "J"),
}
_PIECE_SAMPLES = 1024


def _reads_all_output(laser: Device) -> bool:
    """`instant` misses the light within a slot, and `integrate` cannot tell what is fed back."""
    return laser.detector == "photodiode" or (laser.detector == "integrate" and laser.escaping == 1)


def _counted_again(lasers: Sequence[Device], data: TaskData, finish: Finish) -> Floats:
    """Each laser's mean count after the warm-up, on a photodiode."""
    bare = {"detector": "photodiode", "bandwidth": None, "efficiency": 1.0}
    twins, model = [laser.model_copy(update=bare) for laser in lasers], type(lasers[0])
    state, totals = model.start(twins, [data.extent] * len(twins)), np.zeros(len(twins))
    for first in range(0, len(data.input), _PIECE_SAMPLES):
        u = data.input[first : first + _PIECE_SAMPLES]
        counts = [np.empty((len(u), twin.nodes), np.float32) for twin in twins]
        finish(model.advance(state, [u] * len(twins), counts))
        settled = slice(max(0, data.task.warmup - first), None)
        totals += [each[settled].sum(dtype=float) / each.shape[1] for each in counts]
    return totals / (len(data.input) - data.task.warmup)


def energies(runs: Sequence[Run], data: TaskData, wavelength: float, finish: Finish) -> list[Score]:
    """Each pumped carrier is taken to cost one photon's energy, which is the least possible."""
    lasers: list[Any] = [run.reservoir for run in runs]
    settled, photon = slice(data.task.warmup, None), _PLANCK_TIMES_LIGHT_SPEED / wavelength
    counts: Any = [
        run.responses[settled].mean(dtype=float) / laser.efficiency
        for run, laser in zip(runs, lasers, strict=True)
    ]
    if unread := [i for i, laser in enumerate(lasers) if not _reads_all_output(laser)]:
        counts = np.array(counts)
        counts[unread] = _counted_again([lasers[i] for i in unread], data, finish)
    return [
        {
            "output_power": photon * count / laser.node_spacing,
            "pump_energy": photon * laser.pumped_per_sample(data.input[settled]),
        }
        for laser, count in zip(lasers, counts, strict=True)
    ]
