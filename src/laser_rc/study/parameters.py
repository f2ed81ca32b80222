"""What a study can say under `parameters:`: the parameters of every model, each checked alone."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple

from pydantic import BeforeValidator, ValidationInfo, WrapValidator, create_model

from laser_rc.files import ColumnInFile, read_columns
from laser_rc.files.python import PythonName
from laser_rc.models import DEFAULT_MODEL, MODELS, model_named
from laser_rc.models.slotted import Mask
from laser_rc.readout.options import Readout
from laser_rc.validation import Settings, described, lower_case, validated


class Surroundings(NamedTuple):
    """The context in which a study is validated."""

    folder: Path
    readings: list[str]
    """Collects what was read from files, in words."""


def read_mask(mask: Any, info: ValidationInfo) -> Any:
    """The values of a mask that is given as a file."""
    if not isinstance(mask, dict):
        return mask
    file, around = validated(ColumnInFile, mask), info.context or Surroundings(Path(), [])
    (reading,) = read_columns(file, around.folder, [file.column])
    around.readings.append(reading.summary())
    return reading.values.tolist()


def _explain_model(name: Any, validate: Any) -> Any:
    model_named(name)
    return validate(lower_case(name or DEFAULT_MODEL))


def _fields() -> dict[str, Any]:
    names: Any = Literal[tuple(MODELS)]
    fields: dict[str, Any] = {
        "model": (
            Annotated[names | PythonName, WrapValidator(_explain_model)],
            described(DEFAULT_MODEL, "model: a name, or {python: FILE:NAME}"),
        )
    }
    for model in MODELS.values():
        for name, field in model.model_fields.items():
            if name not in Readout.model_fields:
                fields.setdefault(name, (field.annotation, field))
    from_file: Any = Annotated[Mask, BeforeValidator(read_mask, Mask | ColumnInFile)]
    return fields | {"mask": (from_file, fields["mask"][1])}


if TYPE_CHECKING:

    class Parameters(Settings):
        pass

else:
    Parameters = create_model(
        "Parameters",
        __base__=Settings,
        __doc__="The reservoir. Units are SI; any parameter can be an axis.",
        __module__=__name__,
        **_fields(),
    )
