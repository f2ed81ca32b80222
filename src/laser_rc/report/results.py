"""Write a study's maps, and the claims that follow from them, into its results folder."""

import csv
import io
from collections.abc import Callable, Mapping
from pathlib import Path

import xarray as xr

from laser_rc.report.map_files import escape_formula, write_map
from laser_rc.report.outputs import Outputs, write_whole
from laser_rc.report.resolved import resolved_yaml
from laser_rc.report.stale import clear_old_results
from laser_rc.report.summary import Summary, summarise
from laser_rc.store.folder import remove
from laser_rc.study.grids import Grids
from laser_rc.study.schema import Study

Maps = Mapping[str, xr.Dataset]


def write_maps(maps: Maps, path_of: Callable[[str, str], Path]) -> dict[str, Summary]:
    for name, dataset in maps.items():
        write_map(dataset, path_of(name, "nc"), path_of(name, "csv"))
    return {name: summarise(dataset) for name, dataset in maps.items()}


def replace_results(
    outputs: Outputs, grids: Grids, maps: Maps, *, kept_plan: Path | None = None
) -> dict[str, Summary]:
    """All that spoke of the old maps goes. Confirmations, figures and the page come later."""
    clear_old_results(outputs, grids.study)
    # Or the workflow, going back to one of these plans, would take the new maps for its own.
    for plan in set(outputs.plans.glob("*")) - {kept_plan}:
        remove(plan)
    write_whole(outputs.study, resolved_yaml(grids).encode())
    if grids.study.claims:
        write_whole(outputs.claims, _claims_table(grids.study, maps).encode())
    return write_maps(maps, outputs.map)


def _claims_table(study: Study, maps: Maps) -> str:
    from laser_rc.study.claims import Verdict, check_claim  # imports SciPy

    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(Verdict._fields)
    for claim in study.claims:
        verdict = check_claim(claim, maps, study.tolerances)
        table.writerow(f"{v:.4g}" if isinstance(v, float) else escape_formula(v) for v in verdict)
    return text.getvalue()
