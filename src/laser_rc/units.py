"""Numbers with units, as papers write them. Everything else in the package is plain SI."""

import math
import re
from functools import cache, lru_cache
from typing import Any

NAMED_UNITS = ("", "1", "photons", "samples", "bits")
"""Units that only label a number."""
_NUMBER_AND_UNIT = re.compile(
    r"\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*([^\d\s.,].{0,40})"
)
_SIMPLE_UNIT = re.compile(r"/?\s*[^\W\d]+(\^-?\d)?(\s*[/* ]\s*[^\W\d]+(\^-?\d)?)*\s*")
_EXAMPLES = {"s": "4 ns", "1/s": "2 / ns", "Hz": "4 GHz", "m": "1550 nm", "P_th": "12 mA"}
_PREFIXES = dict(enumerate(["a", "f", "p", "n", "µ", "m", "", "k", "M", "G", "T"], -6))


class Current(float):
    """In amperes. It becomes a pump once the laser's threshold is known."""

    def __str__(self) -> str:
        return f"{float(self)!r} A"


@cache
def _registry() -> Any:
    import pint  # slow to import, and plain numbers do not need it

    return pint.UnitRegistry()


def as_text(value: Any) -> Any:
    """One of pint's quantities as text, or a list of texts. NumPy would drop its unit."""
    if not (hasattr(value, "magnitude") and hasattr(value, "units")):
        return value
    if getattr(value.magnitude, "ndim", 0):
        return [as_text(item) for item in value]
    return f"{float(value.magnitude)!r} {value.units:C}".replace(" 1/", " /").replace("**", "^")


@lru_cache(maxsize=256)
def _unit(text: str) -> Any:
    spelled = re.sub(r"(?<=[^\W\d])(\*\*|\^)?(?=-?\d)", "^", text.replace("⁻¹", "-1"))
    spelled = re.sub(r"Sa?/s\s*$", "Hz", spelled)  # as oscilloscopes give their sample rates
    spelled = spelled.replace("°", "deg").replace("^^", "^")
    try:
        if _SIMPLE_UNIT.fullmatch(spelled):  # pint would work out any expression, however long
            return _registry().parse_units(f"1 {spelled}" if spelled[0] == "/" else spelled)
    except (AttributeError, ValueError, TypeError):
        pass
    raise ValueError(f"{text.strip()!r} is not a known unit; mind the capitals, as in ns or GHz")


def _split(text: str) -> tuple[float, Any] | None:
    found = _NUMBER_AND_UNIT.fullmatch(re.sub(r"(?<=\d)\s+1\s*/", " /", text.replace("−", "-")))
    try:
        float(text)
    except ValueError:
        return (float(found[1]), _unit(found[2])) if found else None
    return None


def si_unit(text: str) -> str | None:
    """The SI unit of a number with a unit. None for any other text."""
    if (parts := _NUMBER_AND_UNIT.fullmatch(text) and _split(text)) is None:
        return None
    if "hertz" in str(parts[1]):
        return "Hz"
    base = _registry().Quantity(1, parts[1]).to_base_units()
    derived = (name for name in ("W", "J", "V", "Ω", "F") if base.is_compatible_with(name))
    return next(derived, f"{base.units:~C}" or "dimensionless")


def in_unit(text: str, unit: str) -> Any:
    """The number that `text` is in `unit`. Text without a unit is left for validation to judge."""
    if (parts := _split(text)) is None:
        return text
    number, given = parts
    wanted = _registry().parse_units("A" if unit == "P_th" else unit)
    example = f", such as {_EXAMPLES[unit]}" if unit in _EXAMPLES else ""
    if given.dimensionality != wanted.dimensionality:
        raise ValueError(
            f"{text.strip()!r} has the dimension {given.dimensionality}, "
            f"but this needs {wanted.dimensionality}{example}"
        )
    if unit == "Hz" and "hertz" not in str(given):  # 4 / ns may or may not hold a factor 2π
        raise ValueError(f"give a frequency in hertz{example}, not {text.strip()!r}")
    if "rad/" in unit and "hertz" in str(given):
        raise ValueError(f"give an angular frequency, such as 2 rad/ns, not {text.strip()!r}")
    # Fewer digits than a float has, so that 0.1 ns is the 1e-10 that one would type.
    value = float(f"{_registry().convert(number, given, wanted):.14g}")
    return Current(value) if unit == "P_th" else value


def with_unit(value: Any, unit: str, digits: int = 6) -> str:
    """As a study would give it, such as `4 ns`. Any value without such a unit stays as it is."""
    if unit not in ("s", "1/s", "Hz", "A", "m", "W", "J") or not isinstance(value, float):
        return str(value)
    if unit == "1/s":
        return f"{value / 1e9:.{digits}g} / ns"
    size = float(f"{abs(value):.{digits}g}")
    thousands = min(max(math.floor(math.log10(size) / 3), -6), 4) if 0 < size < math.inf else 0
    return f"{value / 1000**thousands:.{digits}g} {_PREFIXES[thousands]}{unit}"
