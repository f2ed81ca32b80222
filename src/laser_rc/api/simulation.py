"""Responses in memory, labelled: all at once, or piece by piece."""

import math
from collections.abc import Iterable, Mapping
from functools import partial
from threading import Event
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from laser_rc.api.points import Points
from laser_rc.arrays import Extent, Floats, as_channels
from laser_rc.machine import free_memory, usable_cores
from laser_rc.runs.batches import Demand, pack_batches
from laser_rc.runs.costs import Cost
from laser_rc.runs.threads import run_on_threads, until_stopped
from laser_rc.validation import InputError, count_of_cores

_BATCHES_PER_THREAD = 2
_USUAL_SAMPLES = 1000
_SURELY_FREE = 10_000_000
"""Bytes. Asking what is free would take longer than filling so few."""


class _Runs:
    """Reservoirs in batches, each with its state."""

    def __init__(self, points: Points, extent: Extent, threads: int) -> None:
        self._points, self._extent, self._threads = points, extent, threads
        demands = [
            Demand(Cost(type(r), r.layout(extent), extent.samples * r.nodes), {"": position})
            for position, r in enumerate(points.reservoirs)
        ]
        parts = _BATCHES_PER_THREAD * threads if threads > 1 else 1
        packed = pack_batches(demands, parts, are_stored=False)
        self._batches = [batch.positions() for batch in packed]
        self._states: dict[int, Any] = {}

    def advance(self, u: Floats, *, is_last: bool = False) -> xr.DataArray:
        reservoirs = self._points.reservoirs
        shape = (len(reservoirs), len(u), max(reservoir.nodes for reservoir in reservoirs))
        if (needed := 4 * math.prod(shape)) > _SURELY_FREE and needed > free_memory():
            raise InputError(
                f"the responses would take {needed / 1e9:.1f} GB, more than the free memory; "
                "ask for fewer, or run a study, which keeps them on disk"
            )
        responses = np.empty(shape, np.float32)
        fill = partial(self._fill, u, responses, is_last)
        if len(self._batches) == 1:  # short pieces need not wait for a graph and a thread
            fill(0, Event())
        else:
            run_on_threads([partial(fill, i) for i in range(len(self._batches))], self._threads)
        return self._labelled(u, responses)

    def _fill(self, u: Floats, responses: Floats, is_last: bool, number: int, stop: Event) -> None:
        positions = self._batches[number]
        batch = [self._points.reservoirs[position] for position in positions]
        model, own = type(batch[0]), []
        for position, reservoir in zip(positions, batch, strict=True):
            own.append(responses[position, :, : reservoir.nodes])
            responses[position, :, reservoir.nodes :] = np.nan
        if number not in self._states:
            self._states[number] = model.start(batch, [self._extent] * len(batch))
        for _ in until_stopped(model.advance(self._states[number], [u] * len(batch), own), stop):
            pass
        if is_last:
            del self._states[number]

    def _labelled(self, u: Floats, responses: Floats) -> xr.DataArray:
        reservoirs, sizes = self._points.reservoirs, self._points.sizes
        coordinates = self._points.coordinates()
        diagnostics = [reservoir.diagnostics(u) for reservoir in reservoirs]
        for name in dict.fromkeys(name for found in diagnostics for name in found):
            values = [found.get(name, np.nan) for found in diagnostics]
            coordinates[name] = (list(sizes), np.reshape(values, list(sizes.values())))
        return xr.DataArray(
            responses.reshape(*sizes.values(), *responses.shape[1:]),
            dims=[*sizes, "sample", "node"],
            coords=coordinates,
            name="response",
            attrs={"units": reservoirs[0].unit},
        )


def _checked_peak(input_peak: Any) -> float:
    if isinstance(input_peak, int | float | np.number) and 0 <= input_peak < math.inf:
        return float(input_peak)
    raise InputError(f"input_peak: give the largest |u| that will come, not {input_peak!r:.40}")


def _within(u: Floats, input_peak: float) -> Extent:
    extent = Extent.of(u)
    if (found := np.abs(u).max()) > input_peak:
        raise InputError(f"u reaches {found:g}, but input_peak is {input_peak:g}; raise that")
    return extent._replace(peak=input_peak * extent.channels)


def simulate(
    u: ArrayLike,
    *,
    points: Iterable[Mapping[str, Any]] | None = None,
    input_peak: float | None = None,
    threads: int | None = None,
    **parameters: Any,
) -> xr.DataArray:
    """Drive the laser with `u` and return what the detector sees in each slot.

    In slot j of sample i the pump is P_th · max(0, p_dc + amplitude · gamma · mask[j] · u[i]).
    With several channels, each has its own mask and their terms add.

    Parameters
    ----------
    u
        The input, shape (sample,) or (sample, channel), used as given.
    points
        Scattered points, each a mapping of parameters. They make the dimension `point`.
    input_peak
        The largest |u| to choose the time step for, as in `start`. By default, that of `u`.
    threads
        The most cores to use; all of them by default. The result does not depend on it.
    **parameters
        `model`, and any of its parameters, for all points. A list makes a dimension of that name.

    Returns
    -------
    Photon counts as float32, shape (point, *lists, sample, node), with each run's
    `clipped_share`. Nodes that a run does not have are NaN.

    Examples
    --------
    >>> simulate([0.1, -0.2, 0.3], eta=[0.0, 0.2], seed=range(8)).sizes
    Frozen({'eta': 2, 'seed': 8, 'sample': 3, 'node': 64})
    >>> simulate([0.1, -0.2], points=[{"eta": 0.1, "nodes": 5}, {"mask": [1, -1, 1]}]).sizes
    Frozen({'point': 2, 'sample': 2, 'node': 5})
    """
    signal = as_channels(u)
    extent = Extent.of(signal) if input_peak is None else _within(signal, _checked_peak(input_peak))
    cores = count_of_cores("threads", threads) or usable_cores()
    chosen = Points(points, parameters, extent.channels)
    chosen.read_recordings(signal)
    return _Runs(chosen, extent, cores).advance(signal, is_last=True)


class RunningLaser:
    """What `start` gives: one or more lasers that remember their state."""

    def __init__(self, points: Any, parameters: dict[str, Any], peak: float, threads: int) -> None:
        self._peak, self._threads = peak, threads
        self._points = Points(points, parameters, 1) if "mask" not in parameters else None
        self._arguments = points, parameters
        self._runs: _Runs | None = None
        self._channels, self._is_torn = 0, False

    def advance(self, u: ArrayLike) -> xr.DataArray:
        """The responses to the next samples, labelled as `simulate` labels them."""
        if self._is_torn:
            raise InputError("the last piece was interrupted part way; `start` a new laser")
        signal = as_channels(u)
        extent = _within(signal, self._peak)
        if self._runs is None:  # only the input tells a list of masks from the masks of channels
            points = self._points or Points(*self._arguments, extent.channels)
            usual = extent._replace(samples=_USUAL_SAMPLES)
            self._runs, self._channels = _Runs(points, usual, self._threads), extent.channels
        if extent.channels != self._channels:
            raise InputError(f"u: give {self._channels} channels, as in the first piece")
        self._is_torn = True
        responses = self._runs.advance(signal)
        self._is_torn = False
        return responses


def start(
    *,
    input_peak: float,
    points: Iterable[Mapping[str, Any]] | None = None,
    threads: int | None = None,
    **parameters: Any,
) -> RunningLaser:
    """A dark laser that can be driven piece by piece. Takes what `simulate` does.

    The time step depends on the input's peak, so `input_peak` must give the largest |u| that will
    come. Pieces then give the bits that `simulate` gives for the whole at that peak.

    Examples
    --------
    >>> laser = start(input_peak=0.5, eta=0.1)
    >>> laser.advance([0.1, -0.2]).shape, laser.advance([0.5]).shape
    ((2, 64), (1, 64))
    """
    cores = count_of_cores("threads", threads) or usable_cores()
    return RunningLaser(points, parameters, _checked_peak(input_peak), cores)


def advance(laser: RunningLaser, u: ArrayLike) -> xr.DataArray:
    """The same as `laser.advance(u)`."""
    return laser.advance(u)
