"""The study as it was run: its defaults written out, with the versions that ran it."""

import platform
from importlib.metadata import version
from pathlib import Path

import yaml

from laser_rc import __version__
from laser_rc.models.counting.parameters import MODEL_VERSION
from laser_rc.study.schema import Study

_LIBRARIES = ("numpy", "numba", "scikit-learn", "xarray", "zarr", "dask", "snakemake")


def versions() -> dict[str, str]:
    own = {
        "laser-rc": __version__,
        "model": str(MODEL_VERSION),
        "python": platform.python_version(),
    }
    return own | {library: version(library) for library in _LIBRARIES}


def resolved_yaml(study: Study, study_folder: Path) -> str:
    """The study with its defaults written out, which gives the same runs from any folder."""
    given = study.model_dump(mode="json", exclude_unset=True)
    resolved = study.model_dump(mode="json", exclude_none=True)
    resolved |= {key: given[key] for key in ("sweeps", "figures", "claims") if key in given}
    masks = [study.parameters.mask, *(sweep.parameters.mask for sweep in study.sweeps.values())]
    if any(isinstance(mask, tuple) for mask in masks) and "nodes" not in study.parameters.given():
        del resolved["parameters"]["nodes"]  # a mask's values set it
    if "seed" in study.parameters.given():
        del resolved["seeds"]
    else:
        del resolved["parameters"]["seed"]

    def anchored(path: str) -> str:
        return str(study_folder / Path(path).expanduser())

    for task in resolved["tasks"].values():
        if "path" in task:
            task["path"] = anchored(task["path"])
    for axes in (sweep.get("axes", {}) for sweep in resolved["sweeps"].values()):
        if "path" in axes:
            axes["path"] = [anchored(path) for path in axes["path"]]
    resolved["versions"] = versions()
    return yaml.safe_dump(resolved, sort_keys=False, allow_unicode=True, default_flow_style=None)
