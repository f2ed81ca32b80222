"""What each rule of the workflow runs: `python -m laser_rc.jobs STEP ARGUMENT...`.

Each step imports only what it needs, since imports are much of a short job's time.
"""

import csv
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import cache
from importlib import import_module
from typing import Any

from laser_rc.jobs.failures import KILLED
from laser_rc.jobs.plan import SCHEDULER_VARIABLE, Plan
from laser_rc.jobs.progress import noting_progress
from laser_rc.machine import collect_garbage_seldom
from laser_rc.pipeline.survey import Survey
from laser_rc.report.outputs import FIGURE_FORMATS
from laser_rc.report.stale import clear_old_results
from laser_rc.store.folder import Store
from laser_rc.study.project import Project
from laser_rc.validation import InputError


def _execute(
    plan: Plan, job: str, project: Project, store: Store, survey: Survey, threads: str
) -> None:
    from laser_rc.pipeline.execute import execute

    execute(
        project,
        store,
        survey,
        threads=int(threads),
        scheduler=os.environ[SCHEDULER_VARIABLE],
        on_progress=noting_progress(plan, job, sum(batch.seconds for batch in survey.batches)),
    )


def simulate_shard(plan: Plan, shard: str, threads: str) -> None:
    started = time.monotonic()
    _stop_when(lambda: plan.is_withdrawn(shard))
    project, store = plan.thaw()
    survey = Survey(project, store, plan.shard(shard))
    _execute(plan, shard, project, store, survey, threads)
    plan.write_receipt(
        shard,
        simulated=sum(batch.unsimulated for batch in survey.batches),
        seconds=time.monotonic() - started,
    )


def reduce_maps(plan: Plan) -> None:
    from laser_rc.pipeline import maps
    from laser_rc.report import map_files
    from laser_rc.report.resolved import resolved_yaml

    project, store = plan.thaw()
    clear_old_results(plan.outputs, project.study)
    plan.drop_others()
    summary = {}
    for name, dataset in maps.reduce_maps(project.grids, store).items():
        map_files.write_map(dataset, plan.outputs.map(name), plan.outputs.map(name, "csv"))
        summary[name] = map_files.summarise(dataset)
    plan.outputs.study.write_text(resolved_yaml(project.study, plan.study_folder), encoding="utf-8")
    plan.write("summary", summary)


def confirm_best(plan: Plan, sweep: str, threads: str) -> None:
    from laser_rc.pipeline import maps
    from laser_rc.report import map_files

    project, store = plan.thaw()
    best = plan.read("summary")[sweep]["best"]
    if best is None:
        raise InputError(f"sweeps.{sweep}.confirm: no cell has a validation score; remove it")
    fresh = project.confirmation(sweep, best)
    _execute(plan, f"confirm-{sweep}", fresh, store, Survey(fresh, store), threads)
    dataset = maps.reduce_maps(fresh.grids, store)[sweep]
    map_files.write_map(
        dataset, plan.outputs.confirmed(sweep), plan.outputs.confirmed(sweep, "csv")
    )
    plan.write(f"confirmed-{sweep}", map_files.summarise(dataset))


@cache
def _map(plan: Plan, sweep: str) -> Any:
    from laser_rc.report.map_files import read_map

    return read_map(plan.outputs.map(sweep))


def check_claims(plan: Plan) -> None:
    from laser_rc.pipeline.claims import Verdict, check_claim
    from laser_rc.report.map_files import escape_formula

    study = plan.thaw()[0].study
    selections = [part for claim in study.claims for part in (claim, claim.lower_than) if part]
    maps = {selection.sweep: _map(plan, selection.sweep) for selection in selections}
    with plan.outputs.claims.open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(Verdict._fields)
        for claim in study.claims:
            verdict = check_claim(claim, maps, study.tolerances)
            table.writerow(
                f"{v:.4g}" if isinstance(v, float) else escape_formula(v) for v in verdict
            )


def _draw_figure(plan: Plan, name: str, spec: Any) -> None:
    from laser_rc.report.plots.figures import save_figure

    sweeps = [panel.sweep for panel in spec.panels] if spec else [name]
    paths = [plan.outputs.figure(name, extension) for extension in FIGURE_FORMATS]
    save_figure(name, spec, {sweep: _map(plan, sweep) for sweep in sweeps}, paths)


def draw_figures(plan: Plan, threads: str) -> None:
    study = plan.thaw()[0].study
    specs = study.figures | dict.fromkeys(study.sweeps)
    import_module("laser_rc.report.plots.figures")
    for sweep in study.sweeps:
        _map(plan, sweep)
    # Drawing holds the GIL, so it takes processes. Forked ones inherit the imports and the maps.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    with ProcessPoolExecutor(min(int(threads), len(specs)), context, _prepare_process) as pool:
        list(pool.map(_draw_figure, [plan] * len(specs), specs, specs.values()))


def write_report(plan: Plan) -> None:
    from laser_rc.report import page

    page.write_report(plan)


def _stop_when(is_unwanted: Callable[[], bool]) -> None:
    """Dying at any moment is safe, because of how the store is written."""

    def watch() -> None:
        while not is_unwanted():
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _prepare_process() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    parent = os.getppid()
    _stop_when(lambda: os.getppid() != parent)
    collect_garbage_seldom()


def main(step: str, *arguments: str) -> int:
    steps: list[Any] = [
        simulate_shard,
        reduce_maps,
        confirm_best,
        check_claims,
        draw_figures,
        write_report,
    ]
    _prepare_process()
    try:
        {each.__name__: each for each in steps}[step](Plan.of_this_job(), *arguments)
    except (InputError, OSError) as error:
        cause = str(error)
    except MemoryError as error:
        cause = (
            f"{step} ran out of memory ({str(error) or 'no details'}); give it more, or fewer cores"
        )
    except BrokenExecutor:
        cause = KILLED
    else:
        return 0
    print(f"\nlaser-rc: {cause}", file=sys.stderr)
    return 1


if __name__ == "__main__":
    status = main(*sys.argv[1:])
    sys.stderr.flush()
    os._exit(status)  # neither wait for batches in flight after an error, nor unload libraries
