"""`simulate`: responses in memory, labelled, for one run or a grid of them."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from laser_rc.arrays import Floats, as_signal
from laser_rc.machine import free_memory, usable_cores
from laser_rc.models.counting.drive import clipped_share
from laser_rc.models.counting.engines import respond
from laser_rc.models.counting.parameters import Laser
from laser_rc.models.counting.stepping import LANES, Extent, Shape, choose_shape
from laser_rc.validation import InputError, annotations, lower_case_keys, validated

MAX_RUNS_IN_MEMORY = 1_000_000


def simulate(u: ArrayLike, *, threads: int | None = None, **parameters: Any) -> xr.DataArray:
    """Drive the laser with `u` and return what the detector sees in each slot.

    In slot j of sample i the pump is P_th · max(0, p_dc + amplitude · gamma · mask[j] · u[i]).

    Parameters
    ----------
    u
        The input, shape (sample,), used as given.
    threads
        The most cores to use; all of them by default. The result does not depend on it.
    **parameters
        Any parameter of the laser. A list makes a dimension of that name.

    Returns
    -------
    Photon counts as float32, shape (*lists, sample, node), with each run's `clipped_share`.
    If `nodes` is a list, nodes that a run does not have are NaN.

    Examples
    --------
    >>> simulate([0.1, -0.2, 0.3], eta=[0.0, 0.2], seed=range(8)).sizes
    Frozen({'eta': 2, 'seed': 8, 'sample': 3, 'node': 64})
    """
    signal = as_signal(u)
    if threads is not None and (not isinstance(threads, int | np.integer) or threads < 1):
        raise InputError(f"threads: give a whole number of 1 or more, not {threads!r}")
    fixed, axes = _split_axes(lower_case_keys(parameters))
    lasers = [
        validated(Laser, fixed | dict(zip(axes, values, strict=True)))
        for values in itertools.product(*axes.values())
    ]
    responses = _respond_all(lasers, signal, threads or usable_cores())

    sizes = [len(values) for values in axes.values()]
    clipped = np.reshape([clipped_share(laser, signal) for laser in lasers], sizes)
    coordinates: dict[str, Any] = {"clipped_share": (list(axes), clipped)}
    for position, name in enumerate(axes):
        stride = math.prod(sizes[position + 1 :])
        values = [getattr(laser, name) for laser in lasers[: stride * sizes[position] : stride]]
        given = axes[name] if None in values else values
        coordinates[name] = (name, given, annotations(Laser, name))
    return xr.DataArray(
        responses.reshape(*sizes, *responses.shape[1:]),
        dims=[*axes, "sample", "node"],
        coords=coordinates,
        name="response",
        attrs={"units": "photons"},
    )


def _split_axes(parameters: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, list[Any]]]:
    fixed, axes = {}, {}
    for name, given in parameters.items():
        value = np.asarray(given).tolist() if hasattr(given, "__array__") else given
        if isinstance(value, str | Mapping) or not isinstance(value, Iterable):
            fixed[name] = value
            continue
        values = list(itertools.islice(value, MAX_RUNS_IN_MEMORY + 1))
        if not values:
            raise InputError(f"{name}: the list is empty; give at least one value")
        if name == "mask" and not all(isinstance(item, str) for item in values):
            fixed[name] = values
        else:
            axes[name] = values
    if math.prod(map(len, axes.values())) > MAX_RUNS_IN_MEMORY:
        raise InputError(f"the grid is past the limit of {MAX_RUNS_IN_MEMORY:,} runs; use a study")
    return fixed, axes


def _respond_all(lasers: list[Laser], u: Floats, threads: int) -> Floats:
    extent = Extent.of(u)
    by_shape: dict[Shape, list[int]] = defaultdict(list)
    for index, laser in enumerate(lasers):
        by_shape[choose_shape(laser, extent)].append(index)
    widest = max(by_shape, key=lambda shape: shape.nodes)
    if (needed := len(lasers) * widest.response_bytes) > free_memory():
        raise InputError(
            f"the responses would take {needed / 1e9:.1f} GB, more than the free memory; "
            "ask for fewer, or run a study, which keeps them on disk"
        )
    responses = np.empty((len(lasers), len(u), widest.nodes), np.float32)
    stop = Event()

    def fill(shape: Shape, indices: list[int]) -> None:
        in_place = shape.nodes == widest.nodes and indices[-1] - indices[0] == len(indices) - 1
        if in_place:
            target = responses[indices[0] : indices[-1] + 1]
        else:
            target = np.empty((len(indices), len(u), shape.nodes), np.float32)
        respond([lasers[index] for index in indices], [u] * len(indices), shape, target, stop)
        if not in_place:
            responses[indices, :, : shape.nodes] = target
            responses[indices, :, shape.nodes :] = np.nan

    with ThreadPoolExecutor(threads) as pool:
        try:
            futures = []
            for shape, indices in by_shape.items():
                width = LANES if shape.in_lanes else 1
                for first in range(0, len(indices), width):
                    futures.append(pool.submit(fill, shape, indices[first : first + width]))
            for future in futures:
                future.result()
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)
    return responses
