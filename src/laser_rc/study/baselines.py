"""What a laser is compared with: other reservoirs of its own size, tuned on validation samples."""

import itertools
from collections.abc import Mapping
from typing import Any, NamedTuple

from laser_rc.models.base import Reservoir
from laser_rc.models.esn import EchoStateNetwork
from laser_rc.models.taps import Taps


class Baseline(NamedTuple):
    label: str
    model: type[Reservoir]
    tuned_over: Mapping[str, tuple[float, ...]] = {}

    def candidates(self) -> list[dict[str, Any]]:
        names, values = self.tuned_over.keys(), self.tuned_over.values()
        return [dict(zip(names, each, strict=True)) for each in itertools.product(*values)]


BASELINES = {
    "linear": Baseline("linear filter", Taps),
    "esn": Baseline(
        "echo state network",
        EchoStateNetwork,
        {"spectral_radius": (0.6, 0.95), "input_scaling": (0.03, 0.3, 2.0)},
    ),
}
