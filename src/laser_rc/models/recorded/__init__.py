"""A real device, from an oscilloscope's trace or a table of its node states."""

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import BeforeValidator, PrivateAttr, model_validator

from laser_rc.arrays import Extent, Floats
from laser_rc.files import ColumnInFile
from laser_rc.models.base import Layout
from laser_rc.models.drive import check_channels
from laser_rc.models.recorded.recording import Recording
from laser_rc.models.slotted import Slotted
from laser_rc.validation import ANY_CASE, InputError, Number, described

_MOST_VALUES = 250_000_000
_AS_TEXT = BeforeValidator(lambda path: os.fspath(path) if isinstance(path, os.PathLike) else path)


class Recorded(ColumnInFile, Slotted):
    """What a real device answered to the exported drive: see [the lab](lab.md)."""

    can_be_driven: ClassVar[bool] = False
    diagnosed: ClassVar[Mapping[str, str]] = {
        "trace_start": "start of the drive in the trace",
        "clock_error": "excess of the oscilloscope's clock over the generator's",
        "input_match": "correlation of the states with the input",
    }
    diagnosed_units: ClassVar[Mapping[str, str]] = {"trace_start": "s", "clock_error": "ppm"}

    model: Annotated[Literal["recorded"], ANY_CASE] = "recorded"
    path: Annotated[str | None, _AS_TEXT] = described(  # type: ignore[assignment]
        None, "recording: a file, relative to the study"
    )
    sample_rate: Number | None = described(
        None,
        "sample rate of the trace: without it, the file is a table of node states",
        unit="Hz",
        gt=0,
        le=1e18,
    )
    start_time: Number | None = described(
        None,
        "start of the drive after the trace's first value: found from the trace by default",
        unit="s",
        ge=0,
        le=1e9,
    )
    _recording: Recording | None = PrivateAttr(None)
    _rolled_by: int = PrivateAttr(0)

    @model_validator(mode="after")
    def _resolves_slots(self) -> Self:
        if self.sample_rate and self.sample_rate * self.node_spacing < 1 - 1e-9:
            raise ValueError(
                f"sample_rate is {self.sample_rate:g} Hz, which is less than one sample in a slot "
                f"of {self.node_spacing:g} s; check both, or record at {1 / self.node_spacing:g} "
                "Hz or more"
            )
        return self

    def holding(self, recording: Recording) -> Self:
        """With its states, so that no job needs the file."""
        loaded = self.model_copy(update={"nodes": recording.states.shape[1]})
        loaded._recording = recording
        return loaded

    @property
    def recording(self) -> Recording:
        if self._recording is None:
            raise InputError(
                "a recording cannot be driven piece by piece; give its whole input to `simulate`"
            )
        return self._recording

    def unused(self) -> Mapping[str, str]:
        return {**super().unused(), **({} if self.sample_rate else {"start_time": "sample_rate"})}

    def identity(self) -> Mapping[str, Any]:
        states = self._recording and self._recording.key
        return {"model": self.model, "states": states, "rolled_by": self._rolled_by}

    def seeds(self, seed: int, replicate: int = 0) -> dict[str, int | None]:
        return {}

    def as_control(self) -> Self:
        """It cannot be fed another input, but half of it away its own input is another."""
        control = self.model_copy()
        control._rolled_by = len(self.recording.states) // 2
        return control

    def diagnostics(self, u: Floats) -> dict[str, float]:
        return dict(self.recording.alignment)

    def layout(self, extent: Extent) -> Layout:
        check_channels(self, extent.channels)
        if (values := extent.samples * self.nodes) > _MOST_VALUES:
            raise InputError(
                f"samples × nodes is past the limit of {_MOST_VALUES:,}; use fewer of either"
            )
        return Layout(shared=None, seconds=1e-9 * values, stored_bits=30, memory=8 * values)

    @classmethod
    def start(cls, batch: Sequence[Self], extents: Sequence[Extent]) -> list[tuple[Floats, int]]:
        return [(recorded.recording.states, recorded._rolled_by) for recorded in batch]

    @classmethod
    def advance(
        cls, state: list[tuple[Floats, int]], inputs: Sequence[Floats], responses: Sequence[Floats]
    ) -> Iterator[None]:
        for (states, rolled_by), response in zip(state, responses, strict=True):
            response[:] = np.roll(states, rolled_by, axis=0) if rolled_by else states
            yield
