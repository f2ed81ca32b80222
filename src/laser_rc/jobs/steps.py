"""What each rule of the workflow does. Each imports only what it needs, as that is slow."""

import multiprocessing
import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from typing import Any

from laser_rc.jobs.plan import CONFIRMATION, SCHEDULER_VARIABLE, Plan
from laser_rc.jobs.process import prepare_process, stop_when
from laser_rc.jobs.progress import noting_progress
from laser_rc.runs.evaluate import Scores, Workers, evaluate, read_scores
from laser_rc.runs.work import Work
from laser_rc.study.schema import Study
from laser_rc.validation import InputError


def _evaluate(plan: Plan, job: str, study: Study, work: Work, threads: str) -> Scores:
    on_progress = noting_progress(plan, job, work.seconds)
    scheduler = os.environ[SCHEDULER_VARIABLE]
    return evaluate(work, Workers(int(threads), scheduler, study.worker_minutes, on_progress))


def simulate_shard(plan: Plan, shard: str, threads: str) -> None:
    started = time.monotonic()
    stop_when(lambda: plan.is_withdrawn(shard))
    grids, store = plan.thaw()
    work = grids.work(store, plan.shard(shard))
    _evaluate(plan, shard, grids.study, work, threads)
    plan.write_receipt(shard, simulated=work.unsimulated, seconds=time.monotonic() - started)


def reduce_maps(plan: Plan) -> None:
    from laser_rc.report.results import replace_results
    from laser_rc.study.maps import make_maps

    grids, store = plan.thaw()
    maps = make_maps(grids, read_scores(grids.trials, store))
    summary = replace_results(plan.outputs, grids, maps, kept_plan=plan.folder)
    plan.write("summary", summary)


def confirm_best(plan: Plan, threads: str) -> None:
    from laser_rc.report.results import write_maps
    from laser_rc.study.maps import make_maps

    grids, store = plan.thaw()
    best = {name: sweep["best_index"] for name, sweep in plan.read("summary").items()}
    for name, sweep in grids.study.sweeps.items():
        if sweep.confirm and best[name] is None:
            raise InputError(f"sweeps.{name}.confirm: no cell has a validation score; remove it")
    fresh = grids.confirmations(best)
    scores = _evaluate(plan, CONFIRMATION, grids.study, fresh.work(store), threads)
    plan.write(CONFIRMATION, write_maps(make_maps(fresh, scores), plan.outputs.confirmed))


@cache
def _study_and_maps(plan: Plan) -> tuple[Study, dict[str, Any]]:
    from laser_rc.report.map_files import read_map

    study = plan.study()
    return study, {sweep: read_map(plan.outputs.map(sweep)) for sweep in study.sweeps}


def _draw_figure(plan: Plan, name: str) -> None:
    from laser_rc.report.plots.figures import save_named_figure

    save_named_figure(plan.outputs, *_study_and_maps(plan), name)


def write_report(plan: Plan, threads: str) -> None:
    from laser_rc.report.page import Effort, write_page
    from laser_rc.report.plots.figures import figure_names

    study, _ = _study_and_maps(plan)
    names = figure_names(study)
    if (processes := min(int(threads), len(names))) == 1:
        for name in names:
            _draw_figure(plan, name)
    else:
        # Drawing holds the GIL, so it takes processes. Forked ones inherit imports and maps.
        context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        with ProcessPoolExecutor(processes, context, prepare_process) as pool:
            list(pool.map(_draw_figure, [plan] * len(names), names))

    receipts = [plan.read_receipt(path) for path in plan.receipts()]
    effort = Effort(*(sum(receipt[name] for receipt in receipts) for name in Effort._fields))
    sweeps, confirmed = plan.summaries()
    readings = plan.read("study")["readings"]
    write_page(
        plan.outputs, study, sweeps=sweeps, confirmed=confirmed, readings=readings, effort=effort
    )


STEPS: dict[str, Any] = {
    step.__name__: step for step in (simulate_shard, reduce_maps, confirm_best, write_report)
}
