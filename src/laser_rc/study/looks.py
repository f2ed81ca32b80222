"""How a study says that its figures should look. Each check imports matplotlib only if used."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, PlainSerializer, ValidationInfo, WrapValidator

from laser_rc.files import read_text
from laser_rc.validation import ANY_CASE, InputError, Number, Settings, located, unknown, validated

_NOT_FOR_STYLES = {
    "text.usetex": "labels hold Unicode, which LaTeX refuses; set mathtext.fontset",
    "figure.autolayout": "figures have their own layout; remove it",
    "backend": "figures go straight to files; remove it",
}


def _known_colour_map(name: str) -> str:
    from matplotlib import colormaps

    if name not in colormaps:
        names = {each.lower(): each for each in colormaps}
        if name.lower() not in names:
            raise InputError(unknown("colour map", name, (n for n in colormaps if n[-2:] != "_r")))
        return names[name.lower()]
    return name


def _can_be_set(label: str) -> str:
    if "$" in label:
        from matplotlib.mathtext import MathTextParser

        for line in label.splitlines():
            try:
                MathTextParser("path").parse(line)
            except ValueError:
                raise InputError(
                    f"matplotlib cannot set the mathematics in {line!r}; "
                    r"mend it, or write \$ for a dollar sign"
                ) from None
    return label


def _text_or_number(given: Any, as_number: Any) -> Any:
    return given if isinstance(given, str) else as_number(given)


def _two_ends(given: Any) -> Any:
    if not isinstance(given, list | tuple) or len(given) != 2:
        raise InputError("give [low, high], with null for an end that should fit the data")
    return given


def _in_order(ends: tuple[float | None, float | None]) -> Any:
    if isinstance(ends[0], float) and isinstance(ends[1], float) and ends[0] >= ends[1]:
        raise InputError("give the lower limit first")
    return ends


class _StyleFile(Settings):
    path: str


def _read_style(path: Path) -> dict[str, str]:
    """matplotlib's own reader only warns of a line that it cannot use."""
    try:
        lines = read_text(path).splitlines()
    except OSError as error:
        raise InputError(f"{error.strerror}; check the path") from None
    settings = {}
    for number, line in enumerate(lines, 1):
        if text := re.sub(r'("[^"]*")|#.*', r"\1", line).strip():
            key, colon, value = (part.strip() for part in text.partition(":"))
            if not colon:
                raise InputError(f"line {number}: write `key: value`, not {text!r:.60}")
            settings[key] = re.sub(r'^"([^"]*)"$', r"\1", value)
    return settings


def _check_settings(settings: dict[str, Any]) -> None:
    from matplotlib import RcParams

    for key, value in settings.items():
        if key not in RcParams.validate:
            nearest = unknown("matplotlib setting", key, RcParams.validate)
            raise InputError(nearest.partition("; use one of")[0])
        try:
            checked: Any = RcParams({key: value})
        except (ValueError, TypeError) as error:
            raise InputError(f"{error!s:.200}") from None
        if key in _NOT_FOR_STYLES and (key == "backend" or checked[key]):
            raise InputError(f"{key}: {_NOT_FOR_STYLES[key]}")


def _one_style(given: Any, folder: Path) -> Any:
    """A file gives way to its settings, so that a study holds all that its figures depend on."""
    from matplotlib import style

    if isinstance(given, str) and given.lower().endswith(".mplstyle"):
        given = {"path": given}
    if isinstance(given, dict) and "path" in given:
        path = validated(_StyleFile, given).path
        with located(path):
            given = _read_style(folder / Path(path).expanduser())
            _check_settings(given)
    elif isinstance(given, dict):
        _check_settings(given)
    elif given != "default" and given not in style.available:
        names = [name for name in style.available if name[0] != "_"]
        raise InputError(unknown("style", given, names) + " (a file's name ends in .mplstyle)")
    return given


def _require_font(styles: list[Any]) -> None:
    """matplotlib would take another, and warn where nobody sees it."""
    from matplotlib import font_manager, rcParams, style

    with style.context(styles):
        try:
            font_manager.findfont(font_manager.FontProperties(), fallback_to_default=False)
        except ValueError:
            wanted, known = rcParams["font.family"][0], sorted(font_manager.get_font_names())
            raise InputError(f"font.family: {unknown('font', wanted, known):.300}") from None


def _styles(given: Any, info: ValidationInfo) -> Any:
    folder = info.context.folder if info.context else Path()
    listed = given if isinstance(given, list | tuple) else [given]
    styles = [_one_style(each, folder) for each in listed]
    # Only where the study is read: a cluster's nodes draw nothing, and may lack fonts.
    if info.context and styles:
        _require_font(styles)
    return styles


if TYPE_CHECKING:
    Amount = float  # by the time that it is used
else:
    Amount = Annotated[
        Number,
        WrapValidator(_text_or_number, json_schema_input_type=float | str),
        PlainSerializer(lambda amount: amount),
    ]
    """A number, or text with a unit, such as `4 ns`."""
_Style = str | dict[str, Any]
Styles = Annotated[tuple[_Style, ...], BeforeValidator(_styles, _Style | list[_Style])]
ColourMap = Annotated[str, AfterValidator(_known_colour_map)]
Label = Annotated[str, AfterValidator(_can_be_set)]
Limits = Annotated[
    tuple[Amount | None, Amount | None], BeforeValidator(_two_ends), AfterValidator(_in_order)
]
Scale = Annotated[Literal["linear", "log"], ANY_CASE]
Part = Annotated[Literal["baselines", "best", "legend", "letters", "selection"], ANY_CASE]
