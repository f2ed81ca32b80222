"""The clipped pump in its loop, with no laser: what a score owes to the drive alone."""

from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar, Literal, Self

import numpy as np

from laser_rc.arrays import Extent, Floats
from laser_rc.models import drive
from laser_rc.models.base import Layout
from laser_rc.models.slotted import Slotted
from laser_rc.validation import InputError, Number, described

_MOST_DELAY_SLOTS = 1_000_000
_PIECE_SLOTS = 1_000_000


class BarePump(Slotted):
    """No laser: a slot holds its clipped pump, plus η times the slot one delay ago. No noise."""

    unit: ClassVar[str] = "P_th"
    diagnosed: ClassVar[Mapping[str, str]] = {
        "clipped_share": "share of slots with the pump clipped"
    }

    model: Literal["pump"] = "pump"
    p_dc: Number = described(2.5, "bias", "P_DC", "P_th", ge=0, le=1e9)
    amplitude: Number = described(5.0, "modulation depth", "A", "P_th", ge=0, le=1e9)
    eta: Number = described(0.2, "feedback fraction", "η", ge=0, lt=1)

    @property
    def _delay_slots(self) -> float:
        return round(self.delay / self.node_spacing, 6) if self.eta else 1

    def waveform(self, u: Floats) -> Floats:
        return (self.p_dc + self.swing(u)).clip(min=0)

    def diagnostics(self, u: Floats) -> dict[str, float]:
        return {"clipped_share": drive.clipped_share(self, self.p_dc, u.reshape(len(u), -1))}

    def layout(self, extent: Extent) -> Layout:
        drive.check_channels(self, extent.channels)
        if self._delay_slots % 1 or not 1 <= self._delay_slots <= _MOST_DELAY_SLOTS:
            raise InputError(
                f"model pump needs a delay of 1 to {_MOST_DELAY_SLOTS:,} whole slots, not "
                f"{self._delay_slots:g}; make delay_ratio a multiple of 1/nodes"
            )
        return Layout(shared=None, seconds=1e-8 * extent.samples * self.nodes)

    @classmethod
    def start(cls, batch: Sequence[Self], extents: Sequence[Extent]) -> list[tuple[Self, Floats]]:
        """Each with what its loop holds, oldest first."""
        return [(pump, np.zeros(int(pump._delay_slots))) for pump in batch]

    @classmethod
    def advance(
        cls,
        state: list[tuple[Self, Floats]],
        inputs: Sequence[Floats],
        responses: Sequence[Floats],
    ) -> Iterator[None]:
        from scipy.signal import lfilter  # planning must not import SciPy

        for (pump, loop), u, response in zip(state, inputs, responses, strict=True):
            samples = max(1, _PIECE_SLOTS // pump.nodes)
            for first in range(0, len(u), samples):
                slots = pump.waveform(u[first : first + samples]).ravel()
                # With a round trip in each row, each column is a filter of the first order.
                trips = np.concatenate([loop, slots, np.zeros(-len(slots) % len(loop))])
                light = lfilter([1], [1, -pump.eta], trips.reshape(-1, len(loop)), axis=0).ravel()
                end = len(loop) + len(slots)
                response[first : first + samples] = light[len(loop) : end].reshape(-1, pump.nodes)
                loop[:] = light[len(slots) : end]
                yield
