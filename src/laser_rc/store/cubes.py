"""A cube: the responses of one batch, as an immutable zarr store."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import google_crc32c
import numcodecs
import numpy as np
import zarr
from numpy.typing import NDArray
from zarr.codecs import BloscCodec, Crc32cCodec

from laser_rc.arrays import Floats
from laser_rc.store.folder import FORMAT, Store
from laser_rc.store.index import ARRAY, SHARD_FILE, seal, verify
from laser_rc.validation import InputError
from laser_rc.version import RELEASE

_BLOSC: dict[str, Any] = {"cname": "lz4", "clevel": 1}
COMPRESSOR = BloscCodec(**_BLOSC, shuffle="bitshuffle")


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
    if not (np.array_equal(stored, run) and abs(stored).max() < _unwritten(dtype)):
        raise InputError(
            f"the store cannot hold responses from {run.min():g} to {run.max():g} as {dtype}; "
            "the model has gone wrong, and nothing of this batch was kept"
        )
    return stored


def _write_shard(path: Path, responses: Floats, dtype: np.dtype[Any]) -> None:
    """zarr's shard format: each run's chunk, then their offsets and sizes, all with checksums.

    zarr's own writer copies a batch several times and takes twice as long as this stream of runs.
    """
    blosc = numcodecs.Blosc(**_BLOSC, shuffle=numcodecs.Blosc.BITSHUFFLE)
    with path.open("wb") as file:

        def append(data: bytes) -> tuple[int, int]:
            checksum = google_crc32c.value(data).to_bytes(4, "little")
            return file.tell(), file.write(data) + file.write(checksum)

        index = [append(blosc.encode(_as_stored(run, dtype))) for run in responses]
        append(np.array(index, "<u8").tobytes())


def write_cube(
    store: Store,
    responses: Floats,
    keys: list[str],
    runs: Sequence[Mapping[str, Any]],
    *,
    counts: bool,
    unit: str = "photons",
) -> None:
    """Add responses (run, sample, node) to the store, with each run's key and parameters."""
    dtype: np.dtype[Any] = responses.dtype
    if counts:
        dtype = np.dtype("uint16" if responses.max() < np.iinfo("uint16").max else "uint32")
    with store.adding(store.new_name(store.cubes, ".zarr")) as draft:
        group = zarr.create_group(draft)
        group.create_array(
            ARRAY,
            shape=responses.shape,
            dtype=dtype,
            chunks=(1, *responses.shape[1:]),
            shards=responses.shape,
            compressors=[COMPRESSOR, Crc32cCodec()],
            fill_value=_unwritten(dtype),
            dimension_names=("run", "sample", "node"),
            chunk_key_encoding={"name": "default", "separator": "."},
            attributes={"units": unit},
        )
        _write_shard(draft / SHARD_FILE, responses, dtype)
        group.update_attributes(
            {"format": FORMAT, "release": RELEASE, **seal(draft, keys), **_columns(runs)}
        )


def read_runs(cube: Path, rows: Sequence[int]) -> NDArray[Any]:
    """Responses (run, sample, node) in their stored type, or `Damaged`."""
    try:
        responses = np.asarray(zarr.open_array(cube / ARRAY, mode="r").oindex[np.array(rows)])
        if (responses[:, 0, 0] == _unwritten(responses.dtype)).any():
            raise OSError(f"{cube}: a chunk read as missing")
    except Exception:
        # A read can fail for passing reasons. Only the cube's seal may condemn it.
        verify(cube)
        raise
    return responses
