"""A recording from a table with a row for each sample and a column for each node."""

from collections.abc import Sequence

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.files import Reading
from laser_rc.models.base import MAX_NODES
from laser_rc.models.recorded import Recorded
from laser_rc.models.recorded.inputs import is_smooth
from laser_rc.models.recorded.matching import answered_lags, match
from laser_rc.models.recorded.recording import Recording
from laser_rc.validation import InputError

_LAGS = range(-8, 9)
_SIGNIFICANT = 6


def from_table(
    recorded: Recorded, columns: Sequence[Reading], u: Floats, training: slice
) -> Recording:
    first, count = columns[0], len(columns)
    is_set = bool(recorded.mask_rows) or "nodes" in recorded.model_fields_set
    if count != recorded.nodes and (is_set or not 1 < count <= MAX_NODES):
        raise InputError(
            f"it has {count} column{'s' * (count > 1)} of numbers, but nodes is {recorded.nodes}. "
            "For a trace, add `sample_rate`. For a table of node states, set `nodes`, or give "
            "the first node's `column`"
        )
    if (np.diff(first.values) > 0).all():
        raise InputError(
            f"{first.name} only rises, as a time or a row number does. For a trace, add "
            "`sample_rate` and its `column`. For a table of node states, give the first node's "
            "`column`"
        )
    if len(first.values) < len(u):
        raise InputError(
            f"the table is too short: it has {len(first.values):,} rows, but the input has "
            f"{len(u):,} samples, each of which needs one"
        )
    states = np.stack([column.values[: len(u)] for column in columns], axis=1, dtype=np.float32)
    _require_no_shift(states[training], u[training], first.rows[0])
    found = match(states[training], u[training])
    if found.correlation < found.needed:
        raise InputError(
            f"the table does not match the input: {found}. Check that the task is the one that "
            "was exported, and that `first_row` is the first sample of the warm-up"
        )
    words = (
        f"{recorded.path}: {count} nodes, the last in {columns[-1].name}; the first {len(u):,} "
        f"rows are used, and their match with the input is {found.correlation:.2f}"
    )
    alignment = {"input_match": round(found.correlation, 3)}
    return Recording(states, alignment, [first.summary(), words])


def _require_no_shift(states: Floats, u: Floats, first_row: int) -> None:
    """A row must answer to its own sample, and not yet to the next."""
    if is_smooth(u):
        return
    answers = answered_lags(states, u, _LAGS)
    lag = _LAGS[int((answers > max(_SIGNIFICANT, answers.max() / 3)).argmax())]
    # Where the past foretells the input, states seem to know a little of what is to come.
    is_early = lag < 0 and answers[: -_LAGS[0]].max() > 0.7 * answers.max()
    if answers.max() > _SIGNIFICANT and is_early:
        raise InputError(
            f"its rows answer to the input of {-lag} sample{'s' * (lag < -1)} later, which would "
            "flatter any score; the table must begin with the first sample of the warm-up"
        )
    if lag > 0 and answers[-_LAGS[0]] < _SIGNIFICANT:
        raise InputError(
            f"its rows answer to the input only after {lag} sample{'s' * (lag > 1)}; "
            f"add `first_row: {first_row + lag}`"
        )
