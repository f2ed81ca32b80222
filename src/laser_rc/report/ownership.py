"""Which study a results folder belongs to, so that another of its name cannot overwrite it."""

import os
from contextlib import suppress
from pathlib import Path

from laser_rc.report.outputs import Outputs, write_whole
from laser_rc.study.loading import load_study, shipped
from laser_rc.study.parameters import Surroundings
from laser_rc.validation import InputError


def check_owner(outputs: Outputs, study_file: Path | None) -> None:
    """Refuse if the folder's results are those of another file that still exists.

    `study_file` is None for a study that has no file.
    """
    owner = _owner(outputs, study_file)
    if owner is None or not os.path.isfile(owner):  # noqa: PTH113, as Path's raises if forbidden
        return
    if study_file is None or not _is_same_study(owner, study_file):
        raise InputError(
            f"{outputs.folder} holds the results of {owner}. Give this study another `name:` or "
            f"another results folder, or delete {outputs.folder} to replace them"
        )


def take_ownership(outputs: Outputs, study_file: Path | None) -> None:
    """Check the owner, and become it. Call this while the folder is locked."""
    check_owner(outputs, study_file)
    # Relative, so that a project that is moved or copied whole still owns its results.
    path = os.path.relpath(study_file.resolve(), outputs.folder.resolve()) if study_file else ""
    write_whole(outputs.owner, os.fsencode(path))


def _owner(outputs: Outputs, study_file: Path | None) -> Path | None:
    if outputs.owner.exists():
        path = os.fsdecode(outputs.owner.read_bytes())
        return (outputs.folder / path).resolve() if path else None
    # Release 0.1.0 recorded only the study's folder.
    for frozen in outputs.frozen_studies()[-1:]:
        folder = Path(frozen["study_folder"])
        if study_file is None or folder.resolve() != study_file.parent.resolve():
            with suppress(OSError):
                files = sorted([*folder.glob("*.yaml"), *folder.glob("*.yml")])
                return next((file for file in files if _name(file) == outputs.folder.name), None)
    return None


def _name(study_file: Path) -> str:
    try:
        return load_study(study_file, Surroundings(study_file.parent, [])).name
    except InputError:
        return study_file.stem


def _is_same_study(owner: Path, study_file: Path) -> bool:
    """A study that comes with the package is the same in every installation."""
    is_shipped = study_file.parent.samefile(shipped("config"))
    was_shipped = owner.name == study_file.name and owner.with_name("starter.yaml").exists()
    return owner.samefile(study_file) or (is_shipped and was_shipped)
