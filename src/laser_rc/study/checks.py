"""Check a study as a whole, before anything runs. No setting may be ignored in silence."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from laser_rc.measures import MEASURES
from laser_rc.models.base import require_effect
from laser_rc.study.axes import MAX_RUNS
from laser_rc.study.grid import Grid
from laser_rc.study.recordings import check_axes_of_recordings
from laser_rc.study.schema import Study
from laser_rc.study.search.course import Course
from laser_rc.study.trials import SweepTrials
from laser_rc.study.view_checks import check_claim, check_panel
from laser_rc.validation import InputError, Settings, located


def check_study(study: Study, sweeps: Mapping[str, SweepTrials], courses: Sequence[Course]) -> None:
    grids = [sweep.grid for sweep in sweeps.values()]
    runs = sum(grid.size * len(grid.seeds) for grid in grids) + sum(c.runs for c in courses)
    if runs > MAX_RUNS:
        raise InputError(f"{runs:,} runs is past the limit of {MAX_RUNS:,}; split the study")
    # Sweeps and figures name files in one folder, which may not tell capitals apart.
    names = Counter(name.casefold() for name in [*sweeps, *study.searches, *study.figures])
    if max(names.values()) > 1:
        name = names.most_common(1)[0][0]
        raise InputError(f"{name!r} names two sweeps, searches or figures; rename one")
    for grid in grids:
        check_axes_of_recordings(grid)
        _check_sweep(grid)
    for course in courses:
        _check_search(course)
    searched = [grid for course in courses for grid in course.first_grids]
    _require_effect("parameters", _spelled_out(study.parameters), grids + searched)
    for name, figure in study.figures.items():
        for number, panel in enumerate(figure.panels):
            with located(f"figures.{name}.panels.{number}"):
                check_panel(panel, sweeps)
    for number, claim in enumerate(study.claims):
        with located(f"claims.{number}"):
            check_claim(claim, sweeps)


def _spelled_out(settings: Settings) -> list[str]:
    return [name for name, value in settings.given().items() if value is not None]


def _check_sweep(grid: Grid) -> None:
    place, sweep, measure = grid.where, grid.sweep, grid.measure
    if sweep.confirm and not measure.chosen_by:
        raise InputError(f"{place}.confirm: {measure.name} has no best cell; remove it")
    _require_effect(f"{place}.parameters", _spelled_out(sweep.parameters), [grid])
    _require_effect(f"{place}.axes", grid.parameter_axes, [grid])
    idle = _idle_options(grid)
    for section, names in ("axes", grid.axes), ("readout", _spelled_out(sweep.readout)):
        for name in idle.keys() & names:
            raise InputError(f"{place}.{section}.{name}: {idle[name]}; remove it")
    for section in "parameters", "readout":
        for name in grid.axes.keys() & _spelled_out(getattr(sweep, section)):
            raise InputError(f"{place}.{section}.{name}: the sweep's axis replaces it; keep one")

    along = measure.quantities(grid.task)[measure.name].along
    if (
        along
        and not along.length
        and len({along.points(2, c.reservoir)[1] for c in grid.cells()}) > 1
    ):
        raise InputError(
            f"{place}: measure {measure.name} needs one time axis for all cells; "
            "fix node_spacing under `parameters:`"
        )


def _check_search(course: Course) -> None:
    place, search, grids = course.where, course.search, course.first_grids
    _require_effect(f"{place}.parameters", _spelled_out(search.parameters), grids)
    _require_effect(f"{place}.over", search.over, grids)
    idle = _idle_options(grids[0])
    for section, names in ("over", search.over), ("readout", _spelled_out(search.readout)):
        for name in idle.keys() & names:
            raise InputError(f"{place}.{section}.{name}: {idle[name]}; remove it")


def _idle_options(grid: Grid) -> dict[str, str]:
    """The options that cannot change this sweep's scores, each with the reason."""
    measure, task = grid.measure, grid.task
    unread = {option for other in MEASURES.values() for option in other.options}
    unread |= set(() if measure.reads_target else task.target_options)
    idle = dict.fromkeys(unread - set(measure.options), f"it has no effect on {measure.name}")
    idle |= dict.fromkeys(task.array_options, "other arrays need a task of their own")
    if not task.is_random:
        idle["input_seed"] = f"a task of kind {task.kind} has no seed"
    if not grid.cell(0).scoring.data.extent.peak:
        for model in grid.models.values():
            idle |= dict.fromkeys(model.input_parameters, "it has no effect without an input")
    return idle


def _require_effect(place: str, parameters: Iterable[str], grids: list[Grid]) -> None:
    """Each parameter must act in some cell. It is passed over in those whose model lacks it."""
    models = {name: model for grid in grids for name, model in grid.models.items()}
    for name in parameters:
        if not any(name in model.model_fields for model in models.values()):
            raise InputError(
                f"{place}.{name}: model {' or '.join(map(str, models))} has no such parameter"
            )
        having = [g for g in grids if any(name in m.model_fields for m in g.models.values())]
        reservoirs = (cell.reservoir for grid in having for cell in grid.cells())
        require_effect(name, reservoirs, f"{place}.")
