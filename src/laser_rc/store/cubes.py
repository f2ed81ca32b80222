"""A cube: the responses of one batch, as an immutable zarr store.

zarr reads cubes. Its writer copies a batch several times and holds the GIL, so we write them.
"""

import json
import operator
import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import google_crc32c
import numcodecs
import numpy as np
from numpy.typing import NDArray

from laser_rc.arrays import Floats
from laser_rc.store.folder import FORMAT, Store
from laser_rc.store.index import ARRAY, ARRAY_FILE, SHARD_FILE, seal, verify
from laser_rc.validation import InputError
from laser_rc.version import RELEASE

BLOSC: dict[str, Any] = {"cname": "lz4", "clevel": 1, "shuffle": "bitshuffle"}


def _unwritten(dtype: np.dtype[Any]) -> Any:
    """What a missing chunk reads as. No response reaches it, whereas a dark laser gives 0."""
    return (np.iinfo(dtype) if dtype.kind == "u" else np.finfo(dtype)).max


def _columns(runs: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    columns = {name: [run[name] for run in runs] for name in runs[0]}
    shared = {name: v[0] for name, v in columns.items() if v.count(v[0]) == len(v)}
    return {
        "shared_parameters": shared,
        "parameters": {name: values for name, values in columns.items() if name not in shared},
    }


def _as_stored(run: Floats, dtype: np.dtype[Any]) -> NDArray[Any]:
    with np.errstate(invalid="ignore"):
        stored = run.astype(dtype)
    if not (np.array_equal(stored, run) and stored.max() < _unwritten(dtype)):
        raise InputError(
            f"the store cannot hold responses from {run.min():g} to {run.max():g} as {dtype}; "
            "the model has gone wrong, and nothing of this batch was kept"
        )
    return stored


def _array_metadata(shape: tuple[int, ...], dtype: np.dtype[Any], unit: str) -> bytes:
    """One shard with a chunk for each run, as zarr 3 describes it."""

    def named(name: str, **configuration: Any) -> dict[str, Any]:
        return {"name": name, "configuration": configuration} if configuration else {"name": name}

    as_bytes, checked = named("bytes", endian="little"), named("crc32c")
    compressed = named("blosc", **BLOSC, typesize=dtype.itemsize, blocksize=0)
    sharded = named(
        "sharding_indexed",
        chunk_shape=(1, *shape[1:]),
        codecs=[as_bytes, compressed, checked],
        index_codecs=[as_bytes, checked],
        index_location="end",
    )
    metadata = {
        "zarr_format": 3,
        "node_type": "array",
        "shape": shape,
        "data_type": dtype.name,
        "fill_value": dtype.type(_unwritten(dtype)).item(),
        "chunk_grid": named("regular", chunk_shape=shape),
        "chunk_key_encoding": named("default", separator="."),
        "codecs": [sharded],
        "dimension_names": ("run", "sample", "node"),
        "attributes": {"units": unit},
    }
    return json.dumps(metadata).encode()


def _write_shard(path: Path, responses: Floats, dtype: np.dtype[Any]) -> int:
    """Each run's chunk, then their offsets and sizes, all checked. Gives the file's CRC-32."""
    blosc = numcodecs.Blosc(**BLOSC | {"shuffle": numcodecs.Blosc.BITSHUFFLE})
    of_the_file = 0
    with path.open("wb") as file:

        def append(data: bytes) -> tuple[int, int]:
            nonlocal of_the_file
            checksum = google_crc32c.value(data).to_bytes(4, "little")
            of_the_file = zlib.crc32(checksum, zlib.crc32(data, of_the_file))
            return file.tell(), file.write(data) + file.write(checksum)

        index = [append(blosc.encode(_as_stored(run, dtype))) for run in responses]
        append(np.array(index, "<u8").tobytes())
    return of_the_file


def write_cube(
    store: Store,
    responses: Floats,
    keys: list[str],
    runs: Sequence[Mapping[str, Any]],
    *,
    counts: bool,
    unit: str = "photons",
    commit: Callable[[Callable[[], None]], object] = operator.call,
) -> None:
    """Add responses (run, sample, node) to the store, with each run's key and parameters.

    `commit` is given the last step, which only waits for the disk, and may do it on another thread.
    """
    dtype: np.dtype[Any] = responses.dtype
    if counts:
        dtype = np.dtype("uint16" if responses.max() < np.iinfo("uint16").max else "uint32")
    with ExitStack() as adding:
        draft = adding.enter_context(store.adding(store.new_name(store.cubes, ".zarr")))
        (draft / ARRAY).mkdir(parents=True)
        metadata = _array_metadata(responses.shape, dtype, unit)
        (draft / ARRAY_FILE).write_bytes(metadata)
        checksums = zlib.crc32(metadata), _write_shard(draft / SHARD_FILE, responses, dtype)
        attributes = {"format": FORMAT, "release": RELEASE, **seal(draft, keys, checksums)}
        root = {"zarr_format": 3, "node_type": "group", "attributes": attributes | _columns(runs)}
        (draft / "zarr.json").write_text(json.dumps(root))
        commit(adding.pop_all().close)


def read_runs(cube: Path, rows: Sequence[int]) -> NDArray[Any]:
    """Responses (run, sample, node) in their stored type, or `Damaged`."""
    import zarr  # a job that only simulates need not wait for this import

    try:
        responses = np.asarray(zarr.open_array(cube / ARRAY, mode="r").oindex[np.array(rows)])
        if (responses[:, 0, 0] == _unwritten(responses.dtype)).any():
            raise OSError(f"{cube}: a chunk read as missing")
    except Exception:
        # A read can fail for passing reasons. Only the cube's seal may condemn it.
        verify(cube)
        raise
    return responses
