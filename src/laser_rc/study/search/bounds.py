"""What a search's `over:` says of one parameter: bounds, or a list of values."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from laser_rc.files import ColumnInFile
from laser_rc.study.axes import Scalar
from laser_rc.validation import ANY_CASE, Settings, described, validated

Amount = Annotated[Any, Field(json_schema_extra={"type": ["number", "string"]})]
"""Checked through the parameter's own field, which knows its unit."""


class Bounds(Settings):
    """Any value from `low` to `high`, both included."""

    low: Amount = described(..., "the lowest value")
    high: Amount = described(..., "the highest value")
    step: Amount = described(None, "allow only `low` plus a whole number of these")
    scale: Annotated[Literal["linear", "log"], ANY_CASE] = described(
        "linear", "`log` gives each decade the same attention"
    )

    @model_validator(mode="after")
    def _has_numbers(self) -> Self:
        for key in "low", "high", *["step"] * (self.step is not None):
            value = getattr(self, key)
            if isinstance(value, bool) or not isinstance(value, int | float | str):
                raise ValueError(f"{key}: give one number, not {value!r:.40}")
        return self


def _bounds_or_values(given: Any) -> Any:
    if isinstance(given, dict):
        return validated(Bounds, given)
    if not isinstance(given, list | tuple) or len(given) < 2:
        raise ValueError(
            "give {low, high}, or a list of two values or more; "
            "a fixed value goes under `parameters:`"
        )
    for item in given:
        if not isinstance(item, Scalar | list | tuple):
            raise ValueError(f"a list holds the values to choose from, not {item!r:.40}")
    return given


Choices = tuple[Scalar | tuple[Any, ...], ...]
Over = Annotated[
    Bounds | Choices,
    BeforeValidator(
        _bounds_or_values, json_schema_input_type=Bounds | list[Scalar | list[Any] | ColumnInFile]
    ),
]
