"""The one-page report."""

import base64
import csv
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import jinja2

from laser_rc.report.outputs import Outputs, write_whole
from laser_rc.report.resolved import versions
from laser_rc.report.summary import Summary, with_spread
from laser_rc.study.schema import Study


class Effort(NamedTuple):
    """What it took to bring the store up to date."""

    simulated: float
    seconds: float


def _read_claims(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def write_page(
    outputs: Outputs,
    study: Study,
    *,
    sweeps: Mapping[str, Summary],
    confirmed: Mapping[str, Summary],
    readings: list[str],
    effort: Effort,
) -> None:
    """The figures, the claims and the resolved study must be in `outputs` already."""

    def embedded(name: str) -> str:
        return base64.b64encode(outputs.figure(name).read_bytes()).decode()

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters |= {"with_spread": with_spread, "embedded": embedded}
    page = environment.get_template("page.html").render(
        study=study,
        sweeps=sweeps,
        confirmed=confirmed,
        claims=_read_claims(outputs.claims) if study.claims else [],
        readings=readings,
        effort=effort,
        versions=versions(),
        settings=outputs.study.read_text(encoding="utf-8"),
    )
    write_whole(outputs.report, page.encode())
