"""The page's figures in their order, each with the claims that stand beside it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from laser_rc.study.schema import Study
from laser_rc.study.views import Claim


class Plate(NamedTuple):
    name: str
    """Of a composed figure or a sweep."""
    claims: list[dict[str, str]]


def figure_of(claim: Claim, study: Study) -> str:
    """The figure that a claim names, as 3a names fig3, or else the first that draws its sweep."""
    if str(claim.figure) in (*study.figures, *study.sweeps):
        return str(claim.figure)
    wanted = _number(str(claim.figure))
    numbered = [name for name in study.figures if wanted and _number(name) == wanted]
    drawing = [n for n, f in study.figures.items() if claim.sweep in (p.sweep for p in f.panels)]
    return [*numbered, *drawing, claim.sweep][0]


def _number(name: str) -> str | None:
    found = re.fullmatch(r"(?i)(?:fig(?:ure)?[._ -]*)?(\d+)[a-z]?", name)
    return found[1] if found else None


def plates(study: Study, verdicts: Sequence[dict[str, str]]) -> list[Plate]:
    """Composed figures, then sweeps with claims, then the other sweeps."""
    found = {name: Plate(name, []) for name in (*study.figures, *study.sweeps)}
    for claim, verdict in zip(study.claims, verdicts, strict=True):
        found[figure_of(claim, study)].claims.append(verdict)
    return sorted(found.values(), key=lambda p: not (p.name in study.figures or p.claims))
