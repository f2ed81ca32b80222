"""The study as it was run: its defaults written out, with the versions that ran it."""

import platform
from importlib.metadata import version
from pathlib import Path

import yaml

from laser_rc.runs.keys import MODEL_VERSION
from laser_rc.study.grids import Grids
from laser_rc.study.parameters import Parameters
from laser_rc.version import RELEASE

_LIBRARIES = ("numpy", "numba", "xarray", "zarr", "dask", "snakemake")


def versions() -> dict[str, str]:
    own = {
        "laser-rc": RELEASE,
        "model": str(MODEL_VERSION),
        "python": platform.python_version(),
    }
    return own | {library: version(library) for library in _LIBRARIES}


def resolved_yaml(grids: Grids) -> str:
    """The study with its defaults written out, which gives the same runs from any folder."""
    study, sweeps = grids.study, [sweep.grid for sweep in grids.sweeps.values()]
    sweeps += [grid for course in grids.searches.values() for grid in course.first_grids]
    given = study.model_dump(mode="json", exclude_unset=True)
    resolved = study.model_dump(mode="json", exclude_none=True)
    as_given = "sweeps", "searches", "figures", "claims"
    resolved |= {key: given[key] for key in as_given if key in given}
    fields = [m.model_fields for grid in sweeps for m in grid.models.values()]
    known = {name for each in fields for name in each}
    # A default is written out only where it would mean the same to every model.
    usual = {name: field.default for name, field in type(study.parameters).model_fields.items()}
    unspoken = {n for each in fields for n in each.keys() & usual if each[n].default != usual[n]}
    unspoken = unspoken - {"model"} | {"seed"} | usual.keys() - Parameters.model_fields.keys()
    if any(grid.says("q_factor") for grid in sweeps):
        unspoken.add("cavity_decay")
    if any(grid.has_mask_values or "recorded" in grid.models for grid in sweeps):
        unspoken.add("nodes")  # a mask's values set it, or a table's columns
    spoken = known - unspoken | study.parameters.given().keys()
    resolved["parameters"] = {k: v for k, v in resolved["parameters"].items() if k in spoken}
    if "seed" in spoken:
        del resolved["seeds"]

    def anchored(path: str) -> str:
        return str(grids.folder / Path(path).expanduser())

    for task in resolved["tasks"].values():
        for key in task.keys() & {"path", "function"}:
            task[key] = anchored(task[key])
    for part in resolved, *resolved["sweeps"].values():
        if path := part.get("parameters", {}).get("path"):
            part["parameters"]["path"] = anchored(path)
    for axes in (sweep.get("axes", {}) for sweep in resolved["sweeps"].values()):
        for key in axes.keys() & {"path", "function"}:
            axes[key] = [anchored(path) for path in axes[key]]
    resolved["versions"] = versions()
    return yaml.safe_dump(resolved, sort_keys=False, allow_unicode=True, default_flow_style=None)
