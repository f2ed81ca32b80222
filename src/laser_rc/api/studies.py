"""Whole studies from Python, on the same store and keys as the workflow."""

import time
from collections.abc import Mapping
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import xarray as xr

from laser_rc.machine import usable_cores
from laser_rc.report.lock import locked
from laser_rc.report.outputs import Outputs, find_store
from laser_rc.report.ownership import take_ownership
from laser_rc.report.preflight import check_outputs, check_room
from laser_rc.report.progress import ProgressBar
from laser_rc.runs.evaluate import Workers, evaluate
from laser_rc.runs.work import Work
from laser_rc.study.grids import Grids
from laser_rc.study.maps import best_indices, make_maps
from laser_rc.validation import InputError, count_of_cores

GivenStudy = str | Path | Mapping[str, Any]
Maps = dict[str, xr.Dataset]
_CONFIRMED = "confirmed"


def run(
    study: GivenStudy,
    *,
    results: str | Path | None = None,
    store: str | Path | None = None,
    cores: int | None = None,
    scheduler: str | Path | None = None,
    report: bool = False,
    progress: bool = True,
) -> xr.DataTree:
    """Run what the store lacks of a study, and return its maps.

    Each finished batch is stored at once. After an interruption, the same call goes on.

    Parameters
    ----------
    study
        A study's file, the name of one that comes with the package, or the same as a dict, whose
        paths are relative to the working directory.
    results, store
        The folders `results` and `results/responses` by default.
    cores
        The most cores to use; all of them by default.
    scheduler
        A dask scheduler's address or file, whose workers then do the runs.
    report
        Also write the maps, figures and report to `results/NAME`, as the command does.
    progress
        Show a progress bar.

    Returns
    -------
    A tree with each sweep's map under its name, and any confirmations under `confirmed/NAME`.
    """
    started, grids = time.monotonic(), Grids.read(study)
    cores = count_of_cores("cores", cores) or usable_cores()
    workers = Workers(cores, str(scheduler or ""), grids.study.worker_minutes)
    if _CONFIRMED in grids.sweeps and any(s.confirm for s in grids.study.sweeps.values()):
        raise InputError(f"sweeps.{_CONFIRMED}: confirmations take this name; rename the sweep")
    outputs = Outputs.of(results, grids.study.name) if report else None
    if outputs:
        check_outputs(outputs, grids.file)
    work = grids.work(find_store(results, store))

    with ExitStack() as held:
        if outputs:
            held.enter_context(locked(outputs))
            take_ownership(outputs, grids.file)
        maps = _maps(grids, work, workers, progress and grids.study.name)
        fresh = grids.confirmations(best_indices(maps))
        confirmed = _maps(fresh, fresh.work(work.store), workers, False) if fresh.sweeps else {}
        if outputs:
            from laser_rc.report.results import Effort, write_results  # imports matplotlib

            effort = Effort(work.unsimulated, time.monotonic() - started)
            write_results(outputs, grids, maps, confirmed, effort)
    return xr.DataTree.from_dict(maps | {f"{_CONFIRMED}/{n}": m for n, m in confirmed.items()})


def _maps(grids: Grids, work: Work, workers: Workers, title: str | bool) -> Maps:
    check_room(work)
    if not (title and work.batches):
        return make_maps(grids, evaluate(work, workers))
    total, done = work.seconds, 0.0
    with closing(ProgressBar(str(title))) as bar:

        def finished(seconds: float) -> None:
            nonlocal done
            done += seconds
            bar.show(round(done / total, 9))

        scores = evaluate(work, workers._replace(on_progress=finished))
    return make_maps(grids, scores)


def open_responses(
    study: GivenStudy,
    sweep: str,
    *,
    results: str | Path | None = None,
    store: str | Path | None = None,
) -> xr.DataArray:
    """A sweep's responses before the readout, read from the store only when they are used.

    Parameters
    ----------
    study, sweep
        The study, as `run` takes it, and the name of one of its sweeps.
    results, store
        As given when the study was run; `results/responses` by default.

    Returns
    -------
    Photon counts as float32, shape (*axes, seed, sample, node). Nodes and samples that a run
    does not have are NaN.
    """
    from laser_rc.study.responses import grid_responses  # imports dask's arrays

    return grid_responses(Grids.read(study).grid(sweep), find_store(results, store))
