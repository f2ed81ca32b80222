"""The drive of a study's cell, for a waveform generator."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import xarray as xr

from laser_rc.api.studies import GivenStudy
from laser_rc.report.outputs import find_store
from laser_rc.study.drives import Drive
from laser_rc.study.grids import Grids


def make_drive(
    study: GivenStudy,
    sweep: str,
    *,
    sample_rate: float | str,
    at: Mapping[str, Any] | None = None,
    results: str | Path | None = None,
    store: str | Path | None = None,
) -> xr.DataArray:
    """The masked input of one cell, as `laser-rc export` writes it. Nothing is simulated.

    Parameters
    ----------
    study, sweep
        The study, as `run` takes it, and the name of one of its sweeps.
    sample_rate
        The generator's, in Hz. It must give each slot a sample or more.
    at
        The value of each axis that changes the drive. The seed is the sweep's first by default.
    results, store
        Where the study was run. Only a sweep that starts from a search's winner needs them.

    Returns
    -------
    The values along `time`, with `nodes`, `node_spacing` and `mask_seed` as attributes.

    Examples
    --------
    >>> study = {"tasks": {"narma": {"kind": "narma"}}, "sweeps": {"lab": {"task": "narma"}}}
    >>> make_drive(study, "lab", sample_rate=32e9).sizes
    Frozen({'time': 908800})
    """
    grid = Grids.read(study, with_recordings=False).stored_grid(sweep, find_store(results, store))
    drive = Drive.of(grid, sample_rate, {axis: str(value) for axis, value in (at or {}).items()})
    time = ("time", drive.times(), {"units": "s"})
    return xr.DataArray(drive.values, {"time": time}, ["time"], "value", drive.facts())
