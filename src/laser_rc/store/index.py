"""Which runs the cubes hold, found without opening them as zarr."""

import json
import zlib
from collections.abc import Container, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from laser_rc.store.folder import Damaged, Store

ARRAY = "response"
SHARD_FILE = f"{ARRAY}/c.0.0.0"
ARRAY_FILE = f"{ARRAY}/zarr.json"
_SEALED_FILES = (ARRAY_FILE, SHARD_FILE)


class Location(NamedTuple):
    cube: Path
    row: int
    is_old: bool
    """Made by release 0.1.0, whose cubes name no release."""


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 18):
            checksum = zlib.crc32(block, checksum)
    return checksum


def _keys_checksum(keys: list[str]) -> int:
    return zlib.crc32("".join(keys).encode())


def seal(cube: Path, keys: list[str], checksums: tuple[int, int]) -> dict[str, Any]:
    """The root attributes from which a listing tells a cube's runs, and whether it is whole."""
    files = {
        name: {"bytes": (cube / name).stat().st_size, "crc32": checksum}
        for name, checksum in zip(_SEALED_FILES, checksums, strict=True)
    }
    return {"keys": keys, "keys_crc32": _keys_checksum(keys), "files": files}


def _sealed_attributes(cube: Path) -> dict[str, Any]:
    try:
        attributes: dict[str, Any] = json.loads((cube / "zarr.json").read_bytes())["attributes"]
        if attributes["keys_crc32"] != _keys_checksum(attributes["keys"]):
            raise ValueError
    except (FileNotFoundError, NotADirectoryError, ValueError, KeyError, TypeError):
        raise Damaged(cube, "its list of runs is unreadable") from None
    return attributes


def _check_files(cube: Path, attributes: dict[str, Any], *, thorough: bool = False) -> None:
    """Sizes always; unless `thorough`, checksums only of files that were touched after sealing."""
    root = cube / "zarr.json"
    try:
        sealed_at, touched = root.stat().st_mtime_ns, False
        for name in _SEALED_FILES:
            found, expected = (cube / name).stat(), attributes["files"][name]
            if found.st_size != expected["bytes"]:
                raise Damaged(cube, f"{name} has the wrong size")
            if thorough or found.st_mtime_ns > sealed_at:
                touched = True
                if _checksum(cube / name) != expected["crc32"]:
                    raise Damaged(cube, f"{name} fails its checksum")
    except (FileNotFoundError, KeyError):
        raise Damaged(cube, "a file is missing") from None
    if touched:
        with suppress(OSError):  # a copied store is then read through only once
            root.touch()


def verify(cube: Path) -> None:
    """Raise `Damaged` unless every byte is as it was written."""
    _check_files(cube, _sealed_attributes(cube), thorough=True)


def list_cubes(store: Store, damage: list[Damaged]) -> Iterator[tuple[Path, dict[str, Any]]]:
    """Each cube and its attributes. Those that cannot be read go to `damage`."""
    store.check_format()
    for cube in sorted(store.cubes.glob("*.zarr")):
        try:
            yield cube, _sealed_attributes(cube)
        except Damaged as error:
            damage.append(error)


def locate(store: Store, wanted: Container[str], damage: list[Damaged]) -> dict[str, Location]:
    """Where the wanted runs lie, preferring newer cubes. Those not whole go to `damage`."""
    found: dict[str, Location] = {}
    for cube, attributes in list_cubes(store, damage):
        rows = [(row, key) for row, key in enumerate(attributes["keys"]) if key in wanted]
        try:
            if rows:
                _check_files(cube, attributes)
        except Damaged as error:
            damage.append(error)
            continue
        is_old = "release" not in attributes
        for row, key in rows:
            if key not in found or found[key].is_old:
                found[key] = Location(cube, row, is_old)
    return found
