"""Reservoirs. Each can be checked and planned without numba."""

from laser_rc.models.base import Reservoir
from laser_rc.validation import listed

MODELS: dict[str, type[Reservoir]] = {
    model.model_fields["model"].default: model
    for model in listed(
        __name__,
        "counting:Laser",
        "coherent:CoherentLaser",
        "taps:Taps",
        "esn:EchoStateNetwork",
        "recorded:Recorded",
    )
}
DEFAULT_MODEL = "counting"
