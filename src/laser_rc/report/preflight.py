"""Refuse, before any work, what would fail or do harm at the end."""

from pathlib import Path

from laser_rc.report.outputs import Outputs, require_writable
from laser_rc.report.ownership import check_owner
from laser_rc.runs.work import Work
from laser_rc.study.outlook import Outlook
from laser_rc.validation import InputError


def check_outputs(outputs: Outputs, study_file: Path | None) -> None:
    require_writable("results", outputs.folder)
    if study_file and study_file.resolve() == outputs.study.resolve():
        raise InputError(f"{study_file} would be overwritten by its own results; run a copy")
    check_owner(outputs, study_file)


def check_room(work: Work, outlook: Outlook | None = None) -> None:
    """For `work`, or with an `outlook` for all of its study."""
    counts = (outlook or work).summary()
    if not counts["files"]:
        return
    require_writable("store", work.store.path)
    needed, free = counts["bytes"], work.store.free_bytes()
    if needed > free:
        raise InputError(
            f"the study needs about {needed / 1e9:.3g} GB in {work.store.path}, but "
            f"{free / 1e9:.3g} GB is free; move the store, or set `keep_responses: false`"
        )
