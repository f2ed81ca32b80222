"""The study file: the one source of its defaults, validation, JSON schema and reference page."""

import re
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self, Union

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    SerializeAsAny,
    ValidationInfo,
    model_validator,
)

from laser_rc.measures import MEASURES
from laser_rc.readout.options import Readout
from laser_rc.study.axes import MAX_RUNS, Axis
from laser_rc.study.baselines import BASELINES
from laser_rc.study.looks import Styles
from laser_rc.study.own_models import with_own_models
from laser_rc.study.parameters import Parameters, read_mask
from laser_rc.study.search.bounds import Over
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


class Experiment(Settings):
    """What a sweep and a search both say."""

    task: str = described(..., "the name of one of the study's tasks", coerce_numbers_to_str=True)
    measure: Annotated[str | None, AfterValidator(_known_measure), ANY_CASE] = Field(
        None,
        description="what to measure; the task decides by default",
        json_schema_extra={"enum": [*MEASURES, None]},
    )
    parameters: SerializeAsAny[Parameters] = described(
        Parameters(), "the reservoir's parameters, over the study's"
    )
    readout: Readout = described(Readout(), "readout options, over the study's")


class Sweep(Experiment):
    """One task measured over a grid."""

    winner: str | None = described(
        None,
        "a search, whose winner gives the parameters to start from",
        coerce_numbers_to_str=True,
    )
    axes: Annotated[dict[str, Axis], BeforeValidator(_with_masks_read)] = described(
        {}, "parameters, task or readout options to vary"
    )
    linked: tuple[tuple[str, ...], ...] = described((), "groups of axes that move together")
    seeds: Seeds | None = described(None, "replicates, if not the study's")
    confirm: Seeds | None = described(None, "fresh seeds on which to score the best cell again")


class Search(Experiment):
    """The parameters that do best on one task, within bounds."""

    over: Annotated[dict[str, Over], BeforeValidator(_with_masks_read)] = described(
        ..., "the parameters to search, each with its bounds or a list of values", min_length=1
    )
    runs: Whole = described(2000, "the most runs that the search may take", ge=16, le=MAX_RUNS)
    population: Whole | None = described(
        None, "runs in a generation: 64 by default, or fewer with under 640 runs", ge=4, le=4096
    )
    minimise: Annotated[str | None, ANY_CASE] = described(
        None, "the quantity to lower: by default, the one that picks the measure's best cell"
    )
    maximise: Annotated[str | None, ANY_CASE] = described(None, "the quantity to raise")
    confirm: Whole = described(8, "fresh inputs on which to score the winner", ge=1, le=1000)
    search_seed: Whole = described(0, "another one takes another path", ge=0, le=1000)


class Study(Settings):
    """A study of laser-rc."""

    name: Annotated[Name, AfterValidator(_study_name)] = described(
        "study", "the folder under results; the file's stem by default"
    )
    notes: str = described("", "text for the top of the report")
    seeds: Seeds = described(4, "replicates, numbered from 0")
    parameters: SerializeAsAny[Parameters] = described(
        Parameters(), "the reservoir's parameters, for every sweep whose model has them"
    )
    readout: Readout = described(Readout(), "readout options for every sweep")
    tasks: dict[Name, AnyTask] = described(..., "tasks by name", min_length=1)
    sweeps: dict[Name, Sweep] = described({}, "sweeps by name")
    searches: dict[Name, Search] = described({}, "searches by name")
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

    @model_validator(mode="before")
    @classmethod
    def _read_own_models(cls, values: Any, info: ValidationInfo) -> Any:
        return with_own_models(values, info.context)

    @model_validator(mode="after")
    def _asks_for_something(self) -> Self:
        if not (self.sweeps or self.searches):
            raise ValueError("a study needs `sweeps:` or `searches:`; add one")
        return self
