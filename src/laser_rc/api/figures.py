"""A study's figures as matplotlib objects."""

from pathlib import Path

from matplotlib.figure import Figure

from laser_rc.api.studies import GivenStudy
from laser_rc.report.outputs import find_store
from laser_rc.report.plots.canvas import styled
from laser_rc.report.plots.figures import draw_figure
from laser_rc.report.plots.searches import draw_search
from laser_rc.report.searches import pool_inputs
from laser_rc.runs.evaluate import read_scores
from laser_rc.study.grids import Grids
from laser_rc.study.maps import make_maps
from laser_rc.study.search.results import trials_dataset
from laser_rc.validation import InputError, named


def figure(
    study: GivenStudy,
    name: str,
    *,
    results: str | Path | None = None,
    store: str | Path | None = None,
) -> Figure:
    """One of a study's figures, drawn from the store, for you to change and save.

    Parameters
    ----------
    study, name
        The study, as `run` takes it, and the name of one of its figures, sweeps or searches.
    results, store
        As given when the study was run; `results/responses` by default.

    Returns
    -------
    A figure whose `axes` begin with the panels, in order. `savefig` keeps the study's style.
    """
    whole, folder = Grids.read(study), find_store(results, store)
    drawn = {each: [each] for each in (*whole.sweeps, *whole.searches)}
    drawn |= {each: [p.sweep for p in f.panels] for each, f in whole.study.figures.items()}
    sources = [whole.stored_grid(each, folder) for each in {*named("figure", name, drawn)}]
    grids = Grids(whole.study, whole.tasks, sources)
    scores = list(read_scores(grids.trials, folder, partial=True))
    if missing := len(grids.trials) - len(scores):
        raise InputError(
            f"{missing:,} scores of {name} are not in {folder.path}; run the study first"
        )
    maps = make_maps(grids, iter(scores))
    if name in whole.searches:
        history = whole.after_searches(folder).histories[name]
        found = draw_search(whole.study, trials_dataset(history), pool_inputs(maps[name]))
    else:
        found = draw_figure(whole.study, name, maps)
    with styled(found.styles):
        found.draw_without_rendering()  # ticks are made on first use, and take the style then
    return found
