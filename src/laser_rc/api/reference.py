"""The reference of the Python interface, which `make reference` writes from the docstrings."""

import ast
import inspect
import itertools
import pkgutil
import re
import sys
import textwrap
from collections.abc import Iterator
from typing import Any

import laser_rc

_FIRST = ("run", "simulate", "start")
_BESIDE = {
    "laser_rc.api.simulation": ["RunningLaser"],
    "laser_rc.validation": ["InputError"],
    "laser_rc.tasks": ["make_series"],
    "laser_rc.readout.ridge": ["RidgeReadout", "Fit"],
    "laser_rc.readout.memory": [
        "MemoryCapacity",
        "Recall",
        "ProcessingCapacity",
        "Capacity",
        "taps",
    ],
    "laser_rc.readout.metrics": ["nmse", "error_rate", "consistency", "recognition"],
    "laser_rc.readout.options": ["Readout"],
    "laser_rc.readout.detector": ["detect"],
    "laser_rc.readout.light": ["g2", "spectrum"],
}
_NEVER_CALLED = ("InputError", "RunningLaser")
_TAKE_SETTINGS = ("LaserReservoir", "Readout")
"""Their many keys are in the other reference."""
_WIDTH = 96


def _call(name: str, function: Any) -> str:
    """Without annotations, since the text gives types and shapes."""
    signature = inspect.signature(function)
    kept = [
        p.replace(annotation=p.empty) for p in signature.parameters.values() if p.name != "self"
    ]
    return name + str(signature.replace(parameters=kept, return_annotation=signature.empty))


def _code(text: str, language: str) -> str:
    return f"```{language}\n{text}\n```"


def _section(title: str, text: str) -> str:
    if title == "Examples":
        return _code(text, "pycon")
    if title != "Parameters":
        return f"**{title}:** {text}"
    rows = ["| Parameter | Meaning |", "|---|---|"]
    for names, meaning in re.findall(r"^(\S.*)\n((?: .*\n?)+)", text, re.M):
        spelled = ", ".join(f"`{name}`" for name in names.split(", "))
        rows.append(f"| {spelled} | {' '.join(meaning.split()).replace('|', '&#124;')} |")
    return "\n".join(rows)


def _prose(item: Any) -> Iterator[str]:
    """A docstring in NumPy's style, as Markdown."""
    opening, *sections = re.split(r"^(\w+)\n-+\n", inspect.cleandoc(item.__doc__), flags=re.M)
    for paragraph in opening.strip().split("\n\n"):
        yield _code(paragraph, "pycon") if paragraph.startswith(">>>") else paragraph
    for title, text in zip(sections[::2], sections[1::2], strict=True):
        yield _section(title, text.strip())


def _fields(record: type) -> str:
    """Python keeps no docstrings of fields, so they come from the source."""
    (definition,) = ast.parse(inspect.getsource(record)).body
    rows = ["| Field | Meaning |", "|---|---|"]
    for field, following in itertools.pairwise([*getattr(definition, "body", ()), None]):
        if isinstance(field, ast.AnnAssign):
            meaning = ast.literal_eval(following.value) if isinstance(following, ast.Expr) else ""
            rows.append(f"| `{ast.unparse(field.target)}` | {' '.join(meaning.split())} |")
    return "\n".join(rows)


def _entry(module: str, name: str) -> Iterator[str]:
    item = pkgutil.resolve_name(f"{module}:{name}")
    yield f"### `{name}`"
    is_record = hasattr(item, "_fields")
    if not (is_record or name in _NEVER_CALLED):
        call = f"{name}(**settings)" if name in _TAKE_SETTINGS else _call(name, item)
        yield _code(textwrap.fill(call, _WIDTH, subsequent_indent="    "), "py")
    yield from _prose(item)
    if is_record:
        yield _fields(item)
    methods = vars(item) if inspect.isclass(item) else ()
    for method in (each for each in methods if not each.startswith(("_", "set_"))):
        bound = getattr(item, method)
        if inspect.isroutine(bound) and bound.__doc__:
            yield f"**`{_call('.' + method, bound)}`** " + "\n\n".join(_prose(bound))


def page() -> str:
    own = [*_FIRST, *(name for name in laser_rc.__all__ if name not in _FIRST)]
    parts = [
        "# Python reference",
        "[Python](python.md) shows these at work, and [Reference](reference.md) lists the "
        "parameters and settings that they take.\n"
        "`make reference` writes this page from the docstrings.",
    ]
    for module, names in {"laser_rc": own, **_BESIDE}.items():
        parts += [f"## `{module}`", *(part for name in names for part in _entry(module, name))]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    sys.stdout.write(page())
