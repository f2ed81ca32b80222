"""A task from the columns of a user's file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import TypeAdapter, WrapValidator

from laser_rc.files import Column, ColumnInFile, read_columns
from laser_rc.tasks.base import TaskData
from laser_rc.tasks.columns import FromColumns
from laser_rc.validation import described


def _one_or_several(given: Any, _: Any) -> Any:
    listed = given if isinstance(given, list | tuple) else [given]
    columns = tuple(map(TypeAdapter(Column).validate_python, listed))
    if not columns or (listed is given and None in columns):
        raise ValueError("give a name or a number from 1, or a list of those")
    if len(set(columns)) < len(columns):
        raise ValueError("a column is given twice; keep one")
    return columns if columns[1:] else columns[0]


Columns = Annotated[Column | tuple[Column, ...], WrapValidator(_one_or_several)]


def each_of(columns: Any) -> tuple[Column, ...]:
    return columns if isinstance(columns, tuple) else (columns,)


def input_columns_field() -> Any:
    return described(None, "column: a header or variable name, a number from 1, or a list of those")


class File(ColumnInFile, FromColumns):
    """Predict series from a file, or others of its columns."""

    target_options = ("target_column", "horizon")

    kind: Literal["file"] = "file"
    column: Columns = input_columns_field()  # type: ignore[assignment]
    target_column: Columns = described(None, "column of the target: one, or a list")

    def identity(self) -> Mapping[str, Any]:
        place = {*ColumnInFile.model_fields, "target_column"}
        return self.model_dump(exclude_defaults=True, exclude=place)

    def target_names(self, count: int) -> list[Any]:
        columns = each_of(self.target_column or self.column)
        return [name if isinstance(name, str) else f"column {name}" for name in columns]

    def data(self, folder: Path) -> TaskData:
        inputs = each_of(self.column)
        targets = () if self.target_column is None else each_of(self.target_column)
        readings = read_columns(self, folder, inputs + targets)
        return self.from_columns(readings[: len(inputs)], readings[len(inputs) :])
