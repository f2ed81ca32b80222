"""Remove the files of sweeps and figures that a study no longer has.

A results folder lists the files that laser-rc made in it. No other file is ever removed.
"""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from laser_rc.report.outputs import Outputs, write_whole
from laser_rc.study.schema import Study


def clear_old_results(outputs: Outputs, study: Study) -> None:
    """Call this before writing a study's maps. All that speaks of the old maps goes."""
    made = _made(outputs)
    kept = made & set(map(outputs.partial_figure, [*study.sweeps, *study.searches]))
    coming = outputs.files_of(study)
    _replace(outputs, made - kept, kept | coming)


def clear_partial_figures(outputs: Outputs, study: Study) -> None:
    """Call this before drawing a study's maps so far."""
    made = _made(outputs)
    old = {path for path in made if path.parent == outputs.partial}
    coming = set(map(outputs.partial_figure, [*study.sweeps, *study.searches]))
    _replace(outputs, old, made - old | coming)


def _replace(outputs: Outputs, old: Iterable[Path], listed: Iterable[Path]) -> None:
    for path in old:
        path.unlink(missing_ok=True)
    names = sorted(str(path.relative_to(outputs.folder)) for path in listed)
    write_whole(outputs.made, json.dumps(names).encode())


def _made(outputs: Outputs) -> set[Path]:
    try:
        made = {outputs.folder / name for name in json.loads(outputs.made.read_bytes())}
    except (FileNotFoundError, ValueError):
        made = _made_without_a_list(outputs)
    # The list may have come from elsewhere, and must not reach outside the folder.
    inside = (path for path in made if outputs.folder in path.parents)
    return {path for path in inside if ".." not in path.relative_to(outputs.folder).parts}


def _made_without_a_list(outputs: Outputs) -> set[Path]:
    """Release 0.1.0 kept none, but its plans name figures, and its maps name their sweeps."""
    sweeps = {path.stem for path in outputs.map("any").parent.glob("*.nc") if _is_our_map(path)}
    figures: set[str] = set()
    has_claims = False
    for study in (frozen["study"] for frozen in outputs.frozen_studies()):
        sweeps.update(study.get("sweeps", ()))
        figures.update(study.get("figures", ()))
        has_claims |= bool(study.get("claims"))
    partial = set(map(outputs.partial_figure, sweeps))
    return outputs.files(sweeps, figures, sweeps, claims=has_claims) | partial


def _is_our_map(path: Path) -> bool:
    import h5netcdf  # slow to import and seldom needed

    with suppress(OSError), h5netcdf.File(path) as file:
        return "laser_rc_version" in file.attrs and file.attrs.get("sweep") == path.stem
    return False
