"""Users' own models in a study. Their parameters become keys and axes like any other."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import create_model

from laser_rc.files.python import PythonName
from laser_rc.models import read_model
from laser_rc.models.own import own_model
from laser_rc.readout.options import Readout
from laser_rc.study.parameters import Parameters, Surroundings
from laser_rc.validation import InputError, located, lower_case_keys, validated


@cache
def _parameters_with(functions: tuple[PythonName, ...]) -> type[Parameters]:
    fields: dict[str, Any] = {}
    for model in map(own_model, functions):
        for name in model.arguments():
            field = model.model_fields[name]
            if name in Readout.model_fields:
                raise InputError(f"{model.function}: the readout has the name {name!r}; rename it")
            known = fields.setdefault(name, (field.annotation, field))[1]
            if known.json_schema_extra != field.json_schema_extra:
                raise InputError(f"two models give {name} different units; rename one")
    return create_model("Parameters", __base__=Parameters, **fields)


def _section(owner: dict[str, Any], key: str) -> dict[str, Any]:
    """A copy that takes the place of the original, so that it can be changed."""
    if isinstance(owner.get(key), dict):
        owner[key] = lower_case_keys(owner[key])
        return owner[key]
    return {}


def _with_parameters(study: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    yield "", study
    for kind in "sweeps", "searches":
        if isinstance(study.get(kind), dict):
            study[kind] = named = dict(study[kind])
            yield from ((f"{kind}.{name}.", _section(named, name)) for name in named)


def with_own_models(given: Any, around: Surroundings | None) -> Any:
    """The study with its Python files read, and its `parameters:` checked against them."""
    if not isinstance(given, dict):
        return given
    study, folder = lower_case_keys(given), around.folder if around else Path()
    sections, functions = dict(_with_parameters(study)), []

    def read(model: Any) -> Any:
        if isinstance(model := read_model(model, folder), PythonName):
            functions.append(model)
        return model

    for place, section in sections.items():
        if "model" in (parameters := _section(section, "parameters")):
            with located(f"{place}parameters.model"):
                parameters["model"] = read(parameters["model"])
        if isinstance((axes := _section(section, "axes")).get("model"), list):
            with located(f"{place}axes.model"):
                axes["model"] = list(map(read, axes["model"]))
    if not functions:
        return given
    kind = _parameters_with(tuple(dict.fromkeys(functions)))
    study.setdefault("parameters", {})
    for place, section in sections.items():
        if isinstance(section.get("parameters"), dict):
            with located(f"{place}parameters"):
                section["parameters"] = validated(kind, section["parameters"], around)
    return study
