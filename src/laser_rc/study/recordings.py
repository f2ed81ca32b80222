"""The recordings of a study, each read and aligned once, and what a sweep of them may ask."""

from pathlib import Path
from typing import TYPE_CHECKING

from laser_rc.digest import digest
from laser_rc.models.recorded import Recorded
from laser_rc.models.recorded.recording import Recording
from laser_rc.runs.trial import Scoring
from laser_rc.tasks import TaskData
from laser_rc.validation import InputError

if TYPE_CHECKING:
    from laser_rc.study.grid import Grid

_ONLY_EXPORTED = {"gamma", "amplitude", "delay", "delay_ratio"}
"""These shape the drive or give the node spacing, and do nothing else to a recording."""


class Recordings:
    """Reads files from the study's folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.made: dict[str, Recording] = {}

    def loaded(self, recorded: Recorded, scoring: Scoring, seed: int) -> Recorded:
        """`seed` draws the mask, unless `mask_seed` does."""
        _check_scoring(scoring)
        recorded, data = recorded.model_copy(update={"seed": seed}), scoring.data
        given = recorded.model_dump_json(exclude=_ONLY_EXPORTED)
        sets_nodes = "nodes" in recorded.model_fields_set
        key = digest(f"{given} {sets_nodes} {data.input_key} {data.task.training}")
        if key not in self.made:
            self.made[key] = self._make(key, recorded, data)
        return recorded.holding(self.made[key])

    def _make(self, key: str, recorded: Recorded, data: TaskData) -> Recording:
        from laser_rc.models.recorded.reading import read_recording  # few studies need it

        return read_recording(recorded, self._folder, data.input, data.task.training)

    def freeze(self, folder: Path) -> None:
        for key, recording in self.made.items():
            recording.save(folder / f"{key}.npz")


class FrozenRecordings(Recordings):
    """Reads the copies that `freeze` left, so that editing a file changes nothing in flight."""

    def _make(self, key: str, recorded: Recorded, data: TaskData) -> Recording:
        return Recording.load(self._folder / f"{key}.npz")


class UnreadRecordings(Recordings):
    """For exporting a drive, which comes before there is anything to read."""

    def loaded(self, recorded: Recorded, scoring: Scoring, seed: int) -> Recorded:
        return recorded.model_copy(update={"seed": seed})


def _check_scoring(scoring: Scoring) -> None:
    if scoring.measure.replicates > 1:
        raise InputError(
            f"measure {scoring.measure.name} needs several runs, but a recording is one; "
            "choose another measure"
        )
    for option, neutral in ("efficiency", 1), ("noise", 0):
        if getattr(scoring.readout, option) != neutral:
            raise InputError(
                f"a recording has passed its own detector, and is not in photons; move "
                f"`{option}` to the sweeps that are simulated"
            )


def seeds_of_recordings(grid: "Grid") -> list[int]:
    """A recording is one run. Beside simulated cells, it has the same score at each seed."""
    if Recorded not in grid.models.values():
        return grid.seeds
    if grid.sweep.winner or grid.where.startswith("searches."):
        raise InputError(
            "a recording was made at one point, so it cannot be searched or follow a search; "
            "give it a sweep with the winner's nodes, node_spacing and mask"
        )
    if grid.sweep.confirm:
        raise InputError("a recording cannot be run on fresh seeds; remove `confirm`")
    if len(grid.models) > 1:
        return grid.seeds
    if grid.seeds[1:] and (grid.sweep.seeds or "seed" in grid.sweep.axes):
        raise InputError(
            "a recording is one run, so it has one seed; for several, give axes of `path` and "
            "`mask_seed`, and link them"
        )
    return grid.seeds[:1]


def check_axes_of_recordings(grid: "Grid") -> None:
    if list(grid.models.values()) != [Recorded]:
        return
    for dim, group in grid.dims.items():
        if _ONLY_EXPORTED.issuperset(group) and grid.axes[dim][1:]:
            raise InputError(
                f"sweeps.{grid.name}.axes.{dim}: it cannot change a recording; link it with an "
                "axis of `path` that has a file for each value"
            )
