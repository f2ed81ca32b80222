"""Write a study's results folder: maps, claims, figures and the page."""

import csv
import io
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import xarray as xr

from laser_rc.report.alignments import alignments
from laser_rc.report.map_files import escape_formula, write_map
from laser_rc.report.outputs import FIGURE_FORMATS, Outputs, write_whole
from laser_rc.report.page import Effort, write_page
from laser_rc.report.plots.figures import save_figure
from laser_rc.report.resolved import resolved_yaml
from laser_rc.report.searches import summarise_search, write_search
from laser_rc.report.stale import clear_old_results
from laser_rc.report.summary import Summary, summarise
from laser_rc.store.folder import remove
from laser_rc.study.grids import Grids
from laser_rc.study.schema import Study

Maps = Mapping[str, xr.Dataset]
Chores = list[Callable[[], None]]


def in_turn(chores: Chores) -> None:
    for chore in chores:
        chore()


def write_results(
    outputs: Outputs,
    grids: Grids,
    maps: Maps,
    confirmed: Maps,
    effort: Effort,
    *,
    kept_plan: Path | None = None,
    do_all: Callable[[Chores], None] = in_turn,
) -> list[dict[str, Summary]]:
    """Gives the summaries of the maps, confirmations and searches. All of old maps goes.

    `confirmed` holds the fresh scores of best cells, and those of the searches' winners.
    """
    study = grids.study
    clear_old_results(outputs, study)
    # Or the workflow, going back to one of these plans, would take the new maps for its own.
    for plan in set(outputs.plans.glob("*")) - {kept_plan}:
        remove(plan)
    write_whole(outputs.study, resolved_yaml(grids).encode())

    chores: Chores = []
    for path_of, datasets in (outputs.map, maps), (outputs.confirmed, confirmed):
        chores += [
            partial(write_map, dataset, path_of(name, "nc"), path_of(name, "csv"))
            for name, dataset in datasets.items()
        ]
    for name, history in grids.histories.items():
        chores.append(partial(write_search, outputs, study, history, confirmed[name]))
    if study.claims:
        chores.append(partial(_write_claims, outputs.claims, study, maps))
    for name in *study.figures, *study.sweeps:
        paths = [outputs.figure(name, extension) for extension in FIGURE_FORMATS]
        chores.append(partial(save_figure, study, name, maps, paths))
    do_all(chores)

    sweeps = {name: summarise(dataset) for name, dataset in maps.items()}
    fresh = {name: summarise(confirmed[name]) for name in maps if name in confirmed}
    searches = {n: summarise_search(h, confirmed[n]) for n, h in grids.histories.items()}
    readings = grids.readings()
    write_page(
        outputs,
        study,
        sweeps=sweeps,
        confirmed=fresh,
        searches=searches,
        readings=readings,
        effort=effort,
        alignments=alignments(grids),
    )
    return [sweeps, fresh, searches]


def _write_claims(path: Path, study: Study, maps: Maps) -> None:
    from laser_rc.study.claims import Verdict, check_claim  # imports SciPy

    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(Verdict._fields)
    for claim in study.claims:
        verdict = check_claim(claim, maps, study.tolerances)
        table.writerow(f"{v:.4g}" if isinstance(v, float) else escape_formula(v) for v in verdict)
    write_whole(path, text.getvalue().encode())
