"""Find a column, sheet or variable by the name or number that the user gave."""

import difflib
import unicodedata
from collections.abc import Sequence

from laser_rc.validation import InputError


def _plain(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def matches(name: str, names: Sequence[str]) -> list[int]:
    """Where a name is: exactly if possible, or else whatever its case and spacing."""
    exact = [i for i, other in enumerate(names) if other == name]
    return exact or [i for i, other in enumerate(names) if _plain(other) == _plain(name)]


def listed(names: Sequence[str]) -> str:
    shown = [f"{name!r:.80}" for name in names if name]
    return ", ".join(shown[:40]) + (f" and {len(shown) - 40} more" if len(shown) > 40 else "")


def position(what: str, wanted: int | str | None, names: Sequence[str]) -> int:
    """The index of the `what` that is wanted by name, by number from 1, or as the only one."""
    known = f" ({listed(names)})" if any(names) else ""
    if wanted is None and len(names) > 1:
        raise InputError(
            f"it has {len(names)} {what}s{known}; add `{what}:` with a name or a number from 1"
        )
    if not isinstance(wanted, str):
        if (wanted or 1) > len(names):
            raise InputError(f"there is no {what} {wanted}; it has {len(names)}, counted from 1")
        return (wanted or 1) - 1
    found = matches(wanted, names)
    if len(found) > 1:
        raise InputError(f"{len(found)} {what}s are named {wanted!r}; give `{what}:` a number")
    if not found:
        raise InputError(unknown_name(what, wanted, names))
    return found[0]


def unknown_name(what: str, wanted: str, names: Sequence[str]) -> str:
    if not any(names):
        return f"no header names a {what} {wanted!r}; give `{what}:` a number from 1"
    spellings = {_plain(name): name for name in names}
    nearest = difflib.get_close_matches(_plain(wanted), spellings, n=1)
    guess = f"did you mean {spellings[nearest[0]]!r}? " if nearest else ""
    return f"unknown {what} {wanted!r}; {guess}`{what}:` can be {listed(names)}"
