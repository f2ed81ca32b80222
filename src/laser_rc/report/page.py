"""The one-page report."""

import base64
import csv
from pathlib import Path
from typing import Any

import jinja2

from laser_rc.jobs.plan import Plan
from laser_rc.report.resolved import versions
from laser_rc.study.measures import BASELINE_NAMES, MEASURES


def _with_spread(numbers: list[float]) -> str:
    mean, spread = (round(number, 15) for number in numbers)
    return f"{mean:.3g} ± {spread:.2g}" if spread > 1e-9 * abs(mean) else f"{mean:.3g}"


def _read_claims(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def write_report(plan: Plan) -> None:
    study, outputs = plan.thaw()[0].study, plan.outputs

    def embedded(name: str) -> str:
        return base64.b64encode(outputs.figure(name).read_bytes()).decode()

    receipts: list[dict[str, Any]] = [plan.read_receipt(path) for path in plan.receipts()]
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters |= {"with_spread": _with_spread, "embedded": embedded}
    page = environment.get_template("page.html").render(
        study=study,
        sweeps=plan.read("summary"),
        confirmed={s: plan.read(f"confirmed-{s}") for s, v in study.sweeps.items() if v.confirm},
        claims=_read_claims(outputs.claims) if study.claims else [],
        measures=MEASURES,
        baseline_names=BASELINE_NAMES,
        simulated=sum(receipt["simulated"] for receipt in receipts),
        seconds=sum(receipt["seconds"] for receipt in receipts),
        jobs=len(receipts),
        versions=versions(),
        settings=outputs.study.read_text(encoding="utf-8"),
    )
    outputs.report.write_text(page, encoding="utf-8")
