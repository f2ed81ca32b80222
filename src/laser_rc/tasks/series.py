"""A task from series that the user's Python gives."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from laser_rc.files import Reading
from laser_rc.tasks.base import Source, TaskData
from laser_rc.tasks.columns import FromColumns
from laser_rc.tasks.given import FromPython, Given, Holds, as_table
from laser_rc.validation import InputError, described

_Table = Annotated[Given | None, Holds(as_table)]


class OwnSeries(FromPython, FromColumns):
    """Predict your own series, or a target of your own from it."""

    target_options = ("horizon",)
    array_options = ("input", "target")
    needed = ("input",)

    kind: Literal["series"] = "series"
    input: _Table = described(None, "the input: an array (sample,) or (sample, channel)")
    target: _Table = described(None, "the target: as many samples; the input by default")

    def packed(self, arrays: Mapping[str, Any]) -> Source:
        if len({len(values) for values in arrays.values()}) > 1:
            raise InputError(
                f"input has {len(arrays['input']):,} samples but target has "
                f"{len(arrays['target']):,}; give a target for each sample"
            )
        return arrays

    def data_from(self, source: Source) -> TaskData:
        return self.from_columns(*(self._columns(source, key) for key in self.array_options))

    def _columns(self, source: Source, key: str) -> list[Reading]:
        if key not in source:
            return []
        table, place = source[key], self.function or "arrays"
        rows, is_alone = range(1, len(table) + 1), table.shape[1] == 1
        return [
            Reading(place, key if is_alone else f"{key} column {number}", values, rows)
            for number, values in enumerate(table.T, 1)
        ]
