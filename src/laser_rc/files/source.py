"""The keys that say where in a file the numbers are."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationError, WrapValidator, model_validator

from laser_rc.validation import ANY_CASE, Settings, Whole, described


def _explain_column(value: Any, validate: Any) -> Any:
    try:
        is_whole = isinstance(value, float) and value.is_integer()  # as a range gives it
        return validate(int(value) if is_whole else value)
    except ValidationError:
        raise ValueError(f"give a name or a number from 1, not {value!r}") from None


Column = Annotated[
    Annotated[int, Field(ge=1, strict=True)] | str | None, WrapValidator(_explain_column)
]
Separator = Annotated[Literal[",", ";", "|", "tab", "space", "none"], ANY_CASE]


@dataclass(frozen=True)
class Onward:
    """Stands for all columns of a table, or for so many from a `first` that is given."""

    first: int | str | None
    count: int


Wanted = Sequence[Column] | Onward


def named_columns(wanted: Wanted) -> Sequence[Column]:
    """What tells of a file's layout. A table with several columns has a second."""
    return [wanted.first or 2] if isinstance(wanted, Onward) else wanted


class ColumnInFile(Settings):
    """A column of numbers in a text file, a workbook or a file of arrays."""

    path: str = described(..., "file, relative to the study")
    column: Column = described(None, "column: a header or variable name, or a number from 1")
    sheet: Column = described(None, "sheet of a workbook: a name, or a number from 1")
    first_row: Whole | None = described(None, "first row of data, counted from 1", ge=1, lt=2**31)
    last_row: Whole | None = described(None, "last row of data", ge=1, lt=2**31)
    separator: Separator | None = described(None, "separator, if the file is ambiguous")
    decimal: Literal[".", ","] | None = described(None, "decimal mark, if the file is ambiguous")
    outliers: Annotated[Literal["stop", "keep"], ANY_CASE] = described(
        "stop", "what to do at a value that looks like a stand-in, such as −999"
    )

    @model_validator(mode="after")
    def _rows_in_order(self) -> Self:
        if self.last_row and (self.first_row or 1) > self.last_row:
            raise ValueError("first_row is after last_row; swap them")
        return self
