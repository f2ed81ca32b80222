"""What each rule of the workflow does. Each imports only what it needs, as that is slow."""

import os
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from laser_rc.jobs.plan import CONFIRMATION, SCHEDULER_VARIABLE, Plan
from laser_rc.jobs.process import in_processes, stop_when
from laser_rc.jobs.progress import noting_progress
from laser_rc.runs.evaluate import Workers, evaluate, read_scores
from laser_rc.runs.work import Work
from laser_rc.store.folder import Store
from laser_rc.study.grids import Grids


def _workers(plan: Plan, threads: str, on_progress: Callable[[float], None]) -> Workers:
    scheduler, patience = os.environ[SCHEDULER_VARIABLE], plan.study().worker_minutes
    return Workers(int(threads), scheduler, patience, on_progress)


def _evaluate(plan: Plan, job: str, work: Work, threads: str) -> int:
    evaluate(work, _workers(plan, threads, noting_progress(plan, job, work.seconds)))
    return work.unsimulated


def _thaw_with_winners(plan: Plan) -> tuple[Grids, Store]:
    grids, store = plan.thaw()
    grids = grids.after_searches(store)
    grids.require_winners(store)
    return grids, store


def _maps_and_confirmations(grids: Grids, store: Store) -> tuple[dict[str, Any], Grids]:
    from laser_rc.study.maps import best_indices, make_maps

    maps = make_maps(grids, read_scores(grids.trials, store))
    return maps, grids.confirmations(best_indices(maps))


def simulate_shard(plan: Plan, shard: str, threads: str) -> None:
    started = time.monotonic()
    stop_when(lambda: plan.is_withdrawn(shard))
    grids, store = plan.thaw()
    runs = _evaluate(plan, shard, grids.work(store, plan.shard(shard)), threads)
    plan.write_receipt(shard, simulated=runs, seconds=time.monotonic() - started)


def advance_search(plan: Plan, leg: str, threads: str) -> None:
    from laser_rc.study.search.history import History
    from laser_rc.study.search.steering import steer

    started = time.monotonic()
    stop_when(lambda: plan.is_withdrawn(leg))
    grids, store = plan.thaw()
    search, first, stop = plan.leg(leg)
    course = grids.searches[search]
    left = stop - max(first, len(History.read(course, store).rounds))
    each = plan.needs(leg).seconds / max(1, stop - first)
    note = noting_progress(plan, leg, left * each)
    runs = steer(course, store, _workers(plan, threads, lambda rounds: note(rounds * each)), stop)
    plan.write_receipt(leg, simulated=runs, seconds=time.monotonic() - started)


def confirm_best(plan: Plan, threads: str) -> None:
    started = time.monotonic()
    grids, store = _thaw_with_winners(plan)
    runs = 0
    if grids.searches:
        runs += _evaluate(plan, CONFIRMATION, grids.from_winners().work(store), threads)
    if any(sweep.confirm for sweep in grids.study.sweeps.values()):
        _, fresh = _maps_and_confirmations(grids, store)
        runs += _evaluate(plan, CONFIRMATION, fresh.work(store), threads)
    plan.write_receipt(CONFIRMATION, simulated=runs, seconds=time.monotonic() - started)


def reduce_maps(plan: Plan, threads: str) -> None:
    from laser_rc.report.results import Effort, write_results
    from laser_rc.study.maps import make_maps
    from laser_rc.study.search.results import winner_maps

    def stored_maps(fresh: Grids) -> dict[str, Any]:
        """Their job has stored these, unless the store has lost them since."""
        scores = evaluate(fresh.work(store), Workers(int(threads))) if fresh.sweeps else iter(())
        return make_maps(fresh, scores)

    grids, store = _thaw_with_winners(plan)
    maps, fresh = _maps_and_confirmations(grids, store)
    confirmed = stored_maps(fresh) | winner_maps(grids, stored_maps(grids.winners()))
    receipts = [plan.read_receipt(path) for path in plan.receipts()]
    effort = Effort(*(sum(receipt[name] for receipt in receipts) for name in Effort._fields))
    do_all = partial(in_processes, int(threads))
    summaries = write_results(
        plan.outputs, grids, maps, confirmed, effort, kept_plan=plan.folder, do_all=do_all
    )
    plan.write("summary", summaries)


STEPS: dict[str, Any] = {
    step.__name__: step for step in (simulate_shard, advance_search, confirm_best, reduce_maps)
}
