"""The JSON schema and the reference page, which `make reference` writes."""

import json
import sys
from collections.abc import Collection
from typing import Any

from laser_rc.measures import MEASURES
from laser_rc.models import MODELS
from laser_rc.models.base import Reservoir
from laser_rc.readout.options import Readout
from laser_rc.study.baselines import BASELINES
from laser_rc.study.parameters import Parameters
from laser_rc.study.schema import Search, Study, Sweep
from laser_rc.study.search.bounds import Bounds
from laser_rc.study.views import Claim, Figure, Panel, Selection, Tolerances
from laser_rc.tasks import KINDS, Task
from laser_rc.tasks.standard import Memory
from laser_rc.validation import Settings

_BOUNDS = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤", "exclusiveMaximum": "<"}
_BOUNDS |= {"ge": "≥", "gt": ">", "le": "≤", "lt": "<"}  # as pydantic spells them on optional keys


def schema() -> str:
    return json.dumps(Study.model_json_schema(), indent=1, ensure_ascii=False) + "\n"


def _valid_values(spec: dict[str, Any]) -> str:
    parts = [spec, *spec.get("anyOf", [])]
    names = [f"`{name}`" for part in parts for name in part.get("enum", []) if name]
    bounds = [f"{sign} {p[key]:g}" for p in parts for key, sign in _BOUNDS.items() if key in p]
    return ", ".join(names + bounds)


def _default(spec: dict[str, Any], required: bool) -> str:
    value = spec.get("default")
    if required or value is None or isinstance(value, dict | list) or value == "":
        return "required" if required else ""
    return f"`{value:g}`" if isinstance(value, float) else f"`{json.dumps(value).strip(chr(34))}`"


def _table(title: str, model: type[Settings], skip: Collection[str] = ()) -> str:
    whole = model.model_json_schema()
    lines = [title, ""]
    rows = []
    for name, spec in whole["properties"].items():
        if name not in skip:
            unit = f"({spec['unit']})" if spec.get("unit") else ""
            short, colon, rest = spec.get("description", "").partition(":")
            meaning = " ".join(filter(None, [short, spec.get("symbol"), unit])) + colon + rest
            default = _default(spec, name in whole.get("required", []))
            rows.append(f"| `{name}` | {default} | {meaning} | {_valid_values(spec)} |")
    if rows:
        lines += ["| Key | Default | Meaning | Valid |", "|---|---|---|---|", *rows, ""]
    return "\n".join(lines)


def _measures() -> str:
    lines = [
        "## Measures",
        "",
        "| `measure` | Is | Also in its map | Best cell by |",
        "|---|---|---|---|",
    ]
    for name, spec in MEASURES.items():
        main, *others = spec.quantities(Memory()).items()
        baselines = [f"{baseline}_{suffix}" for suffix in spec.compared for baseline in BASELINES]
        also = ", ".join(f"`{other}`" for other in [*dict(others), *baselines])
        along = f", along `{main[1].along.name}`" if main[1].along else ""
        best = f"{spec.best} `{spec.chosen_by}`" if spec.chosen_by else ""
        lines.append(f"| `{name}` | {main[1].label}{along} | {also} | {best} |")
    return "\n".join([*lines, ""])


def page() -> str:
    common = Task.model_fields
    kinds = [
        _table(
            f"### `kind: {kind}`\n\n{task.__doc__} Measure: `{task.default_measure}`.", task, common
        )
        for kind, task in KINDS.items()
    ]
    own_parameters = Parameters.model_fields.keys() - Reservoir.model_fields.keys()
    elsewhere = [*Reservoir.model_fields, *Readout.model_fields]
    models = [
        _table(f"### `model: {name}`\n\n{model.__doc__}", model, elsewhere)
        for name, model in MODELS.items()
    ]
    sections = [
        "# Reference\n\nEvery key of a [study](studies.md). `make reference` writes this page.\n",
        _table("## Study", Study),
        _table("## Sweep", Sweep),
        _table("## Search", Search),
        _table("## Bounds\n\nA parameter under a search's `over:` takes these.", Bounds),
        _table("## Parameters\n\nEvery model takes these.", Parameters, own_parameters),
        *models,
        _table("## Readout", Readout),
        _table("## Tasks\n\nEvery kind takes these.", Task, ["kind"]),
        *kinds,
        _measures(),
        _table("## Figure", Figure),
        _table("## Selection\n\nPanels and claims take these.", Selection),
        _table("## Panel", Panel, Selection.model_fields),
        _table("## Claim", Claim, Selection.model_fields),
        _table("## Tolerances", Tolerances),
    ]
    return "\n".join(sections)


if __name__ == "__main__":
    sys.stdout.write({"schema": schema, "page": page}[sys.argv[1]]())
