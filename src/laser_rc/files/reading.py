"""What was read from a file."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from laser_rc.arrays import Floats


class Found(NamedTuple):
    """A column as the reader of one format gives it, before its values are checked."""

    name: str
    values: Floats
    rows: Sequence[int]


@dataclass(frozen=True, eq=False)
class Reading:
    """One column of a file."""

    path: str
    """As the user gave it."""
    name: str
    values: Floats
    """Finite, float64 and read-only."""
    rows: Sequence[int]
    """The file's row of each value, from 1."""

    def summary(self) -> str:
        """One line with which to check that the right numbers were read."""
        first, last, count = self.rows[0], self.rows[-1], len(self.values)
        rows = f"row {first}" if first == last else f"rows {first} to {last}"
        if (passed_over := last - first + 1 - count) > 0:
            rows += f" ({passed_over:,} without data)"
        ends = self.values if count <= 4 else self.values[[0, 1, -2, -1]]
        shown = [f"{value:.8g}" for value in ends]
        if count > 4:
            shown.insert(2, "...")
        values = "1 value" if count == 1 else f"{count:,} values"
        return f"{self.path}: {self.name}, {rows}, {values}: {', '.join(shown)}"
