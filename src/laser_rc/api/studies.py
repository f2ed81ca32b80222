"""Whole studies from Python, on the same store and keys as the workflow."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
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
from laser_rc.store.folder import Store
from laser_rc.study.grids import Grids
from laser_rc.study.maps import best_indices, make_maps
from laser_rc.study.outlook import Outlook
from laser_rc.study.search.history import History
from laser_rc.study.search.results import trials_dataset, winner_maps
from laser_rc.study.search.steering import steer
from laser_rc.validation import InputError, count_of_cores

GivenStudy = str | Path | Mapping[str, Any]
Maps = dict[str, xr.Dataset]
_CONFIRMED, _SEARCHES = "confirmed", "searches"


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
    A search has its trials under `searches/NAME`, and its winner's fresh scores under
    `confirmed/NAME`. Both have the winner's parameters, as JSON, in the attribute `winner`.
    """
    started, grids = time.monotonic(), Grids.read(study)
    cores = count_of_cores("cores", cores) or usable_cores()
    workers = Workers(cores, str(scheduler or ""), grids.study.worker_minutes)
    confirms = grids.searches or any(sweep.confirm for sweep in grids.study.sweeps.values())
    for name, is_taken in (_CONFIRMED, confirms), (_SEARCHES, grids.searches):
        if is_taken and name in grids.sweeps:
            raise InputError(f"sweeps.{name}: other results take this name; rename the sweep")
    outputs = Outputs.of(results, grids.study.name) if report else None
    if outputs:
        check_outputs(outputs, grids.file)
    work = grids.work(find_store(results, store))

    with ExitStack() as held:
        if outputs:
            held.enter_context(locked(outputs))
            take_ownership(outputs, grids.file)
        searched = 0
        if grids.searches:
            outlook = Outlook(grids, work)
            check_room(work, outlook)
            for name, history in outlook.histories.items():
                searched += _search(history, work.store, workers, progress and name)
            grids = grids.after_searches(work.store)
            work = grids.work(work.store)
        maps = _maps(grids, work, workers, progress and grids.study.name)
        fresh = grids.confirmations(best_indices(maps))
        confirmed = _maps(fresh, fresh.work(work.store), workers, False) if fresh.sweeps else {}
        if grids.searches:
            fresh_work = (winners := grids.winners()).work(work.store)
            confirmed |= winner_maps(grids, _maps(winners, fresh_work, workers, False))
            searched += fresh_work.unsimulated
        if outputs:
            from laser_rc.report.results import Effort, write_results  # imports matplotlib

            effort = Effort(work.unsimulated + searched, time.monotonic() - started)
            write_results(outputs, grids, maps, confirmed, effort)
    trials = {f"{_SEARCHES}/{n}": trials_dataset(each) for n, each in grids.histories.items()}
    fresh_maps = {f"{_CONFIRMED}/{name}": each for name, each in confirmed.items()}
    return xr.DataTree.from_dict(maps | trials | fresh_maps)


@contextmanager
def _showing(title: str | bool, total: float) -> Iterator[Callable[[float], None]]:
    """What to call with each finished part of `total`."""
    if not (title and total):
        yield lambda _: None
        return
    done = 0.0
    with closing(ProgressBar(str(title))) as bar:

        def finished(part: float) -> None:
            nonlocal done
            done += part
            bar.show(round(done / total, 9))

        yield finished


def _search(history: History, store: Store, workers: Workers, title: str | bool) -> int:
    if not history.rounds_left:
        return 0
    with _showing(title, history.rounds_left) as finished:
        return steer(history.course, store, workers._replace(on_progress=finished))


def _maps(grids: Grids, work: Work, workers: Workers, title: str | bool) -> Maps:
    check_room(work)
    with _showing(title, work.seconds) as finished:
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
        The study, as `run` takes it, and the name of one of its sweeps. The name of a search
        gives its winner's responses to the fresh inputs.
    results, store
        As given when the study was run; `results/responses` by default.

    Returns
    -------
    Photon counts as float32, shape (*axes, seed, sample, node). Nodes and samples that a run
    does not have are NaN.
    """
    from laser_rc.study.responses import grid_responses  # imports dask's arrays

    found = find_store(results, store)
    return grid_responses(Grids.read(study).stored_grid(sweep, found), found)
