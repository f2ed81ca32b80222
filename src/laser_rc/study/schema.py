"""The study file: the one source of its defaults, validation, JSON schema and reference page."""

import re
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo

from laser_rc.files import read_columns
from laser_rc.models.counting.parameters import Mask, Parameters
from laser_rc.readout.options import Readout
from laser_rc.study.axes import MAX_RUNS, Axis
from laser_rc.study.measures import MEASURES
from laser_rc.study.views import Claim, Figure, Tolerances
from laser_rc.tasks.options import ColumnInFile, Task
from laser_rc.validation import (
    ANY_CASE,
    Number,
    Settings,
    Whole,
    described,
    lower_case_keys,
    unknown,
    validated,
)

STORE_FOLDER = "responses"


def _file_name(name: str) -> str:
    if not re.fullmatch(r"\w([\w. -]{0,78}\w)?", name) or len(name.encode()) > 160:
        raise ValueError(
            f"{name!r} cannot name a file; use up to 80 letters, digits and _, "
            "with '.', '-' or spaces only between them"
        )
    return name


def _study_name(name: str) -> str:
    if name.casefold() == STORE_FOLDER:
        raise ValueError(f"{name!r} is the store's folder; add another `name:`")
    return name


def _known_measure(name: str | None) -> str | None:
    if name is not None and name not in MEASURES:
        raise ValueError(unknown("measure", name, MEASURES))
    return name


def _read_mask(mask: Any, info: ValidationInfo) -> Any:
    if not isinstance(mask, dict):
        return mask
    file = validated(ColumnInFile, mask)
    return read_columns(file, info.context or Path(), [file.column])[0].values.tolist()


Name = Annotated[str, Field(coerce_numbers_to_str=True), AfterValidator(_file_name)]
Seeds = Annotated[Whole, Field(ge=1, le=MAX_RUNS)]


class StudyParameters(Parameters):
    """Laser parameters. In a study the mask may also come from a file."""

    mask: Annotated[Mask, BeforeValidator(_read_mask, Mask | ColumnInFile)] = (
        Parameters.model_fields["mask"]  # type: ignore[assignment]
    )


class Sweep(Settings):
    """One task measured over a grid."""

    task: str = described(..., "the name of one of the study's tasks", coerce_numbers_to_str=True)
    measure: Annotated[str | None, AfterValidator(_known_measure), ANY_CASE] = Field(
        None,
        description="what to measure; the task decides by default",
        json_schema_extra={"enum": [*MEASURES, None]},
    )
    parameters: StudyParameters = described(StudyParameters(), "laser parameters for this sweep")
    readout: Readout = described(Readout(), "readout options for this sweep")
    axes: Annotated[dict[str, Axis], BeforeValidator(lower_case_keys)] = described(
        {}, "laser parameters, task or readout options to vary"
    )
    linked: tuple[tuple[str, ...], ...] = described((), "groups of axes that move together")
    seeds: Seeds | None = described(None, "replicates, if not the study's")
    confirm: Seeds | None = described(None, "fresh seeds on which to score the best cell again")


class Study(Settings):
    """A study of laser-rc."""

    name: Annotated[Name, AfterValidator(_study_name)] = described(
        "study", "the folder under results; the file's stem by default"
    )
    notes: str = described("", "text for the top of the report")
    seeds: Seeds = described(4, "replicates, numbered from 0")
    parameters: StudyParameters = described(StudyParameters(), "laser parameters for every sweep")
    readout: Readout = described(Readout(), "readout options for every sweep")
    tasks: dict[Name, Task] = described(..., "tasks by name", min_length=1)
    sweeps: dict[Name, Sweep] = described(..., "sweeps by name", min_length=1)
    figures: dict[Name, Figure] = described({}, "figures composed of sweeps, by name")
    claims: tuple[Claim, ...] = described((), "statements to check against the maps")
    tolerances: Tolerances = described(Tolerances(), "for each kind of claim")
    keep_responses: bool = described(True, "store the responses, and not only their scores")
    shard_minutes: Number = described(20.0, "the length to aim for in a cluster job", gt=0)
    shard_cores: Whole = described(4, "the most cores that a cluster job asks for", ge=1, le=1024)
    versions: dict[str, str] = described({}, "written with the results; ignored on reading")
