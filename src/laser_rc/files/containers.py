"""Open the binary formats that hold named arrays. None is ever unpickled."""

import struct
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from math import prod
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from laser_rc.files.limits import check_unpacked
from laser_rc.validation import InputError


class Variable(NamedTuple):
    """An array that is read only when it is asked for."""

    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    read: Callable[[tuple[Any, ...]], Any]
    """Takes an index, with one entry for each dimension."""
    attributes: Mapping[str, Any] = {}


Variables = dict[str, Variable]


def in_memory(array: Any) -> Variable:
    return Variable(array.shape, array.dtype, array.__getitem__)


@contextmanager
def open_npy(path: Path) -> Iterator[Variables]:
    try:
        array = np.lib.format.open_memmap(path, mode="r")
    except ValueError:
        raise InputError("this is not an array of numbers as numpy.save writes it") from None
    yield {"array": in_memory(array)}


@contextmanager
def open_npz(path: Path) -> Iterator[Variables]:
    def read(member: zipfile.ZipInfo, size: int, index: tuple[Any, ...]) -> Any:
        check_unpacked(size)
        with archive.open(member) as file:
            return np.lib.format.read_array(file, allow_pickle=False)[index]

    variables = {}
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            if not member.filename.endswith(".npy"):
                continue
            with archive.open(member) as file:
                is_old = np.lib.format.read_magic(file) == (1, 0)
                header = np.lib.format.read_array_header_2_0
                shape, _, dtype = (np.lib.format.read_array_header_1_0 if is_old else header)(file)
            reader = partial(read, member, prod(shape) * dtype.itemsize)
            variables[member.filename.removesuffix(".npy")] = Variable(shape, dtype, reader)
        yield variables


@contextmanager
def open_hdf5(path: Path) -> Iterator[Variables]:
    """Also NetCDF-4 and MATLAB 7.3, which are HDF5 inside."""
    import h5py

    def read(dataset: Any, order: int, index: tuple[Any, ...]) -> Any:
        check_unpacked(prod(dataset.chunks or ()) * dataset.dtype.itemsize)
        return dataset[index[::order]].T if order < 0 else dataset[index]

    def add(name: str, item: Any) -> None:
        if not isinstance(item, h5py.Dataset) or not item.shape or name.startswith("#"):
            return
        matlab_class = item.attrs.get("MATLAB_class")
        # These hold integers that are no data: letters, a shape, a handle, a bare dimension.
        if matlab_class in (b"char", "char") or "MATLAB_empty" in item.attrs:
            return
        if "MATLAB_object_decode" in item.attrs or "MATLAB_sparse" in item.parent.attrs:
            return
        if "not a netCDF variable" in str(item.attrs.get("NAME")):
            return
        order = -1 if matlab_class else 1  # MATLAB stores its dimensions in reverse
        reader = partial(read, item, order)
        variables[name] = Variable(item.shape[::order], item.dtype, reader, item.attrs)

    def add_with_cells(name: str, item: Any) -> None:
        if isinstance(item, h5py.Dataset) and h5py.check_ref_dtype(item.dtype):
            is_cell_array = item.attrs.get("MATLAB_class") in (b"cell", "cell")
            for number, cell in enumerate(item[...].ravel() if is_cell_array else (), 1):
                add(f"{name}/{number}", file[cell] if cell else None)
        else:
            add(name, item)

    variables: Variables = {}
    with h5py.File(path, "r", locking=False) as file:  # clusters' file systems often cannot lock
        file.visititems(add_with_cells)
        yield variables


@contextmanager
def open_netcdf3(path: Path) -> Iterator[Variables]:
    from scipy.io import netcdf_file

    with netcdf_file(path, mmap=False) as file:
        yield {
            name: in_memory(variable.data)._replace(attributes=vars(variable))
            for name, variable in file.variables.items()
        }


@contextmanager
def open_matlab(path: Path) -> Iterator[Variables]:
    """Versions before 7.3."""
    from scipy.io import loadmat

    check_unpacked(_unpacked_size(path))
    with path.open("rb") as file:
        contents = loadmat(file, simplify_cells=True)
    named = {name: value for name, value in contents.items() if not name.startswith("__")}
    yield dict(_leaves("", named))


def _unpacked_size(path: Path) -> int:
    """Of a MATLAB file. Each compressed variable begins by giving its own size."""
    compressed, total = 15, 0
    with path.open("rb") as file:
        order = {b"IM": "<", b"MI": ">"}.get(file.read(128)[126:])
        while order and len(tag := file.read(8)) == 8:
            kind, size = struct.unpack(order + "II", tag)
            end = file.tell() + size
            if kind == compressed:
                tag = zlib.decompressobj().decompress(file.read(1000), 8)
            total += struct.unpack(order + "II", tag)[1]
            file.seek(end)
    return total


def _leaves(name: str, value: Any) -> Iterator[tuple[str, Variable]]:
    """The arrays in structs and cells, named as paths."""
    if type(value) is np.ndarray and value.dtype == object:
        value = list(value.ravel(order="F"))
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value, 1):
            yield from _leaves(f"{name}/{key}".lstrip("/"), item)
    elif type(value) is np.ndarray:
        yield name, in_memory(value)
