"""The study file: the one source of its defaults, validation, JSON schema and reference page."""

import re
from typing import TYPE_CHECKING, Annotated, Any, Literal, Union

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo

from laser_rc.measures import MEASURES
from laser_rc.readout.options import Readout
from laser_rc.study.axes import MAX_RUNS, Axis
from laser_rc.study.baselines import BASELINES
from laser_rc.study.looks import Styles
from laser_rc.study.parameters import Parameters, read_mask
from laser_rc.study.views import Claim, Figure, Tolerances
from laser_rc.tasks import KINDS, Task
from laser_rc.validation import (
    ANY_CASE,
    InputError,
    Number,
    Settings,
    Whole,
    described,
    lower_case,
    lower_case_keys,
    named,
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
    return name and named("measure", name, MEASURES).name


def _known_kind(values: Any) -> Any:
    lowered = lower_case_keys(values) if isinstance(values, dict) else {}
    if lowered.get("kind") is None:
        raise InputError(f"the key 'kind' is missing; add one of: {', '.join(KINDS)}")
    kind = lower_case(lowered["kind"])
    named("kind", kind, KINDS)
    return lowered | {"kind": kind}


def _with_masks_read(given: Any, info: ValidationInfo) -> Any:
    axes = lower_case_keys(given)
    if isinstance(axes, dict) and isinstance(axes.get("mask"), list):
        axes["mask"] = [read_mask(mask, info) for mask in axes["mask"]]
    return axes


Name = Annotated[str, Field(coerce_numbers_to_str=True), AfterValidator(_file_name)]
Seeds = Annotated[Whole, Field(ge=1, le=MAX_RUNS)]
if TYPE_CHECKING:
    AnyTask = Task
    BaselineName = str
else:
    _ONE_OF_THE_KINDS = Union[tuple(KINDS.values())]  # noqa: UP007
    AnyTask = Annotated[
        _ONE_OF_THE_KINDS, Field(discriminator="kind"), BeforeValidator(_known_kind)
    ]
    BaselineName = Annotated[Literal[tuple(BASELINES)], ANY_CASE]


class Sweep(Settings):
    """One task measured over a grid."""

    task: str = described(..., "the name of one of the study's tasks", coerce_numbers_to_str=True)
    measure: Annotated[str | None, AfterValidator(_known_measure), ANY_CASE] = Field(
        None,
        description="what to measure; the task decides by default",
        json_schema_extra={"enum": [*MEASURES, None]},
    )
    parameters: Parameters = described(Parameters(), "the reservoir's parameters for this sweep")
    readout: Readout = described(Readout(), "readout options for this sweep")
    axes: Annotated[dict[str, Axis], BeforeValidator(_with_masks_read)] = described(
        {}, "parameters, task or readout options to vary"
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
    parameters: Parameters = described(
        Parameters(), "the reservoir's parameters, for every sweep whose model has them"
    )
    readout: Readout = described(Readout(), "readout options for every sweep")
    tasks: dict[Name, AnyTask] = described(..., "tasks by name", min_length=1)
    sweeps: dict[Name, Sweep] = described(..., "sweeps by name", min_length=1)
    figures: dict[Name, Figure] = described({}, "figures composed of sweeps, by name")
    style: Styles = described((), "matplotlib styles for all figures: names, files or settings")
    claims: tuple[Claim, ...] = described((), "statements to check against the maps")
    tolerances: Tolerances = described(Tolerances(), "for each kind of claim")
    baselines: tuple[BaselineName, ...] = described(
        tuple(BASELINES), "what to compare with: `linear` and `esn` by default"
    )
    keep_responses: bool = described(True, "store the responses, and not only their scores")
    shard_minutes: Number = described(20.0, "the length to aim for in a cluster job", gt=0)
    shard_cores: Whole = described(4, "the most cores that a cluster job asks for", ge=1, le=1024)
    worker_minutes: Number = described(5.0, "how long a dask cluster may have no workers", gt=0)
    versions: dict[str, str] = described({}, "written with the results; ignored on reading")
