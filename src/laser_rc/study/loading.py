"""Read a study file."""

import itertools
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from laser_rc.files import read_text
from laser_rc.study.axes import MAX_RUNS
from laser_rc.study.parameters import Surroundings
from laser_rc.study.schema import Study
from laser_rc.tasks import KINDS
from laser_rc.units import as_text
from laser_rc.validation import InputError, lower_case_keys, validated

_PACKAGE = Path(__file__).parent.parent


def shipped(folder: str) -> Path:
    """`config` or `workflow`: inside the package in a wheel, and beside `src` in a checkout."""
    return _PACKAGE / folder if (_PACKAGE / folder).is_dir() else _PACKAGE.parents[1] / folder


def find_study(given: str | Path) -> Path:
    """A study's path; a bare name such as `paper` means the one that comes with the package."""
    for path in Path(given), shipped("config") / f"{given}.yaml":
        if path.is_file():
            return path
    names = ", ".join(sorted(path.stem for path in shipped("config").glob("*.yaml")))
    raise InputError(f"{given}: there is no such file; give a study's path, or one of: {names}")


class _Loader(yaml.CSafeLoader):
    """YAML as people mean it: `1e-2` is a number, `010` is ten, and no key comes twice."""

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        if not hasattr(node, "checked"):
            seen = set()
            for key, _ in node.value:
                if isinstance(key.value, str) and key.value in seen:
                    line = key.start_mark.line + 1
                    raise InputError(f"line {line}: {key.value!r} is given twice; keep one")
                seen.add(str(key.value))
            node.value = [
                (_as_text(key), _as_text(value) if str(key.value).lower() in _TEXTS else value)
                for key, value in node.value
            ]
            node.checked = True
        return super().construct_mapping(node, deep)


def _as_text(node: Any) -> Any:
    """As it was typed, or the names 1.1 and 1.10 would be one."""
    if node.tag.removeprefix(_TAG) not in ("bool", "int", "float"):
        return node
    return yaml.ScalarNode(_TAG + "str", node.value, node.start_mark, node.end_mark)


_TAG = "tag:yaml.org,2002:"
_TEXTS = ("name", "task", "sweep", "figure", "path", "notes", "title", "label", "text")
_Loader.yaml_implicit_resolvers = {
    first: [entry for entry in entries if entry[0] in (_TAG + "null", _TAG + "merge")]
    for first, entries in yaml.CSafeLoader.yaml_implicit_resolvers.items()
}
for _type, _pattern in {
    "bool": r"true|false",
    "int": r"[-+]?\d+(_\d+)*",
    "float": r"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|\.inf|\.nan)",
}.items():
    _Loader.add_implicit_resolver(_TAG + _type, re.compile(f"(?i)({_pattern})$"), None)
_Loader.add_constructor(_TAG + "int", lambda _, node: int(node.value))


def load_study(path: Path, around: Surroundings) -> Study:
    """The study in a file, with each key checked on its own. `Grid` checks them together."""
    try:
        values = yaml.load(read_text(path).replace("\xa0", " "), _Loader)
    except OSError as error:
        raise InputError(f"{error.strerror}; check the path") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else "?"
        raise InputError(
            f"line {line}: this is not valid YAML ({error.problem}); "
            "indent with spaces, and quote text that has punctuation"
        ) from None
    except yaml.YAMLError:
        raise InputError("this is not plain text; save it as UTF-8") from None
    return _validated(values, path.stem, around)


def study_from(values: Any, around: Surroundings) -> Study:
    """The study in a mapping, which may hold arrays, ranges and paths."""
    return _validated(_plain(values), "study", around)


def _plain(value: Any) -> Any:
    value = as_text(value)
    if isinstance(value, Mapping):
        task = KINDS.get(str(value.get("kind")).lower())
        arrays = task.array_options if task else ()  # these may be far too long for lists
        return {key: item if key in arrays else _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in itertools.islice(value, MAX_RUNS + 1)]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return np.asarray(value).tolist() if hasattr(value, "__array__") else value


def _validated(values: Any, name: str, around: Surroundings) -> Study:
    if not isinstance(values, dict):
        raise InputError("a study needs `tasks:` and `sweeps:`; `laser-rc init` writes an example")
    # A section whose lines are all commented out counts as left out.
    given = {key: value for key, value in lower_case_keys(values).items() if value is not None}
    return validated(Study, {"name": name} | given, context=around)
