"""What each rule of the workflow does. Each imports only what it needs, as that is slow."""

import os
import time
from functools import partial
from typing import Any

from laser_rc.jobs.plan import CONFIRMATION, SCHEDULER_VARIABLE, Plan
from laser_rc.jobs.process import in_processes, stop_when
from laser_rc.jobs.progress import noting_progress
from laser_rc.runs.evaluate import Workers, evaluate, read_scores
from laser_rc.runs.work import Work
from laser_rc.store.folder import Store
from laser_rc.study.grids import Grids


def _evaluate(plan: Plan, job: str, work: Work, threads: str, started: float) -> None:
    scheduler, patience = os.environ[SCHEDULER_VARIABLE], plan.study().worker_minutes
    on_progress = noting_progress(plan, job, work.seconds)
    evaluate(work, Workers(int(threads), scheduler, patience, on_progress))
    plan.write_receipt(job, simulated=work.unsimulated, seconds=time.monotonic() - started)


def _maps_and_confirmations(grids: Grids, store: Store) -> tuple[dict[str, Any], Grids]:
    from laser_rc.study.maps import best_indices, make_maps

    maps = make_maps(grids, read_scores(grids.trials, store))
    return maps, grids.confirmations(best_indices(maps))


def simulate_shard(plan: Plan, shard: str, threads: str) -> None:
    started = time.monotonic()
    stop_when(lambda: plan.is_withdrawn(shard))
    grids, store = plan.thaw()
    _evaluate(plan, shard, grids.work(store, plan.shard(shard)), threads, started)


def confirm_best(plan: Plan, threads: str) -> None:
    started = time.monotonic()
    grids, store = plan.thaw()
    _, fresh = _maps_and_confirmations(grids, store)
    _evaluate(plan, CONFIRMATION, fresh.work(store), threads, started)


def reduce_maps(plan: Plan, threads: str) -> None:
    from laser_rc.report.results import Effort, write_results
    from laser_rc.study.maps import make_maps

    grids, store = plan.thaw()
    maps, fresh = _maps_and_confirmations(grids, store)
    # Their job has stored these, unless the store has lost them since.
    scores = evaluate(fresh.work(store), Workers(int(threads))) if fresh.sweeps else iter(())
    confirmed = make_maps(fresh, scores)
    receipts = [plan.read_receipt(path) for path in plan.receipts()]
    effort = Effort(*(sum(receipt[name] for receipt in receipts) for name in Effort._fields))
    do_all = partial(in_processes, int(threads))
    summaries = write_results(
        plan.outputs, grids, maps, confirmed, effort, kept_plan=plan.folder, do_all=do_all
    )
    plan.write("summary", summaries)


STEPS: dict[str, Any] = {
    step.__name__: step for step in (simulate_shard, confirm_best, reduce_maps)
}
