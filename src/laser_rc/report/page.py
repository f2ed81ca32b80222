"""The one-page report."""

import base64
import csv
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import jinja2

from laser_rc.report.outputs import Outputs, write_whole
from laser_rc.report.plates import plates
from laser_rc.report.resolved import versions
from laser_rc.report.summary import Summary, with_spread
from laser_rc.study.rivalry import FILTER, beats
from laser_rc.study.schema import Study

_SIGNS = {"reproduced": "✓", "not reproduced": "✗", "inconclusive": "?"}


class Effort(NamedTuple):
    """What it took to bring the store up to date."""

    simulated: float
    seconds: float


def _read_claims(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return [row | {"number": str(n)} for n, row in enumerate(csv.DictReader(file), 1)]


def _beats_filter(study: Study, summaries: Mapping[str, Summary]) -> dict[str, bool]:
    """For each sweep that has a linear filter beside its score."""
    found = {}
    for name, sweep in study.sweeps.items():
        measure = sweep.measure or study.tasks[sweep.task].default_measure
        if theirs := summaries[name]["yardsticks"].get(FILTER):
            found[name] = bool(beats(summaries[name]["score"][0], theirs[0], measure))
    return found


def write_page(
    outputs: Outputs,
    study: Study,
    *,
    sweeps: Mapping[str, Summary],
    confirmed: Mapping[str, Summary],
    searches: Mapping[str, Summary],
    readings: list[str],
    effort: Effort,
    alignments: list[tuple[str, str]],
) -> None:
    """The figures, the claims and the resolved study must be in `outputs` already."""

    def embedded(name: str) -> str:
        return base64.b64encode(outputs.figure(name).read_bytes()).decode()

    def width(name: str) -> int:
        """On the page, at 100 pixels to the inch, whatever the PNG's resolution."""
        png = outputs.figure(name).read_bytes()
        pixels, per_metre = (
            int.from_bytes(png[png.index(chunk) + 4 :][:4]) for chunk in (b"IHDR", b"pHYs")
        )
        return round(100 * pixels / per_metre / 0.0254)

    claims = _read_claims(outputs.claims) if study.claims else []
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters |= {"with_spread": with_spread, "embedded": embedded, "width": width}
    page = environment.get_template("page.html").render(
        study=study,
        sweeps=sweeps,
        confirmed=confirmed,
        claims=claims,
        signs=_SIGNS,
        plates=plates(study, claims),
        filter_name=FILTER,
        beats_filter=_beats_filter(study, {**sweeps, **confirmed}),
        searches=searches,
        readings=readings,
        effort=effort,
        alignments=alignments,
        versions=versions(),
        settings=outputs.study.read_text(encoding="utf-8"),
    )
    write_whole(outputs.report, page.encode())
