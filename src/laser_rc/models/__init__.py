"""Reservoirs. Each can be checked and planned without numba."""

from pathlib import Path
from typing import Any

from laser_rc.files.python import PythonName
from laser_rc.models.base import Reservoir
from laser_rc.models.own import own_model
from laser_rc.validation import InputError, listed, lower_case, named, validated

MODELS: dict[str, type[Reservoir]] = {
    model.model_fields["model"].default: model
    for model in listed(
        __name__,
        "counting:Laser",
        "coherent:CoherentLaser",
        "pump:BarePump",
        "taps:Taps",
        "esn:EchoStateNetwork",
        "recorded:Recorded",
    )
}
DEFAULT_MODEL = "counting"


def read_model(given: Any, folder: Path) -> Any:
    """`{python: FILE:NAME}` with its file read and its equations checked; a name stays as it is."""
    if not isinstance(given, dict):
        return given
    function = validated(PythonName, given)
    function = function if function.source else PythonName.read(function.python, folder)
    own_model(function).by_default()
    return function


def model_named(name: Any) -> type[Reservoir]:
    if isinstance(name, PythonName):
        return own_model(name)
    if callable(name) or ".py:" in str(name):
        raise InputError("give a function in a file as {python: FILE:NAME}")
    return named("model", lower_case(name or DEFAULT_MODEL), MODELS)
