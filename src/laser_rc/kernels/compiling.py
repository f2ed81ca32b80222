"""How kernels are compiled and cached."""

import hashlib
import pickle
import sys
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
import platformdirs
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

# No fastmath: every operation is rounded as IEEE 754 says, so all processors give the same bits.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "nogil": True}

# These allocate nothing. Counting references to their arrays would cost more than their work.
inlined: Callable[..., Any] = numba.njit(
    forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True, _nrt=False, **_OPTIONS
)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def _build() -> str:
    """Names all that kernels are made from; numba itself notices edits to their own file only."""
    folders = (Path(__file__).parents[1] / name for name in ("kernels", "models"))
    sources = b"".join(path.read_bytes() for top in folders for path in sorted(top.rglob("*.py")))
    versions = (sys.version, numba.__version__, llvmlite.__version__, np.__version__)
    return _digest(sources + repr(versions).encode())


_BUILD = _build()


class _MachineCode(NullCache):
    """A cache in which any fault is a miss.

    numba's own keeps an index that processes overwrite, trusts what it reads, and moves to a
    folder where it goes stale if it cannot write. Here each entry is one file, named after its
    build, signature and processor, with a checksum of that name and its content.
    """

    def __init__(self, name: str) -> None:
        self._name = name

    def _path(self, signature: Any, codegen: Any) -> Path:
        folder = Path(numba.config.CACHE_DIR or platformdirs.user_cache_dir("laser-rc"))
        entry = _digest(repr((_BUILD, signature, codegen.magic_tuple())).encode())
        return folder / _BUILD / f"{self._name}-{entry}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)  # all that machine code needs; a full refresh imports SciPy
        with suppress(OSError):
            path = self._path(signature, context.codegen())
            checksum, _, code = path.read_bytes().partition(b"\n")
            if checksum == _checksum(path, code):
                return CompileResult._rebuild(context, *pickle.loads(code))
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # it holds pointers, which no later run could use
            return
        path, code = self._path(signature, compiled.codegen), dumps(compiled._reduce())
        draft = path.with_name(uuid.uuid4().hex)
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                draft.write_bytes(_checksum(path, code) + b"\n" + code)
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)


def _checksum(path: Path, code: bytes) -> bytes:
    return _digest(path.name.encode() + code).encode()


def kernel(function: Callable[..., Any], variant: str = "") -> Callable[..., Any]:
    """Compile `function` at its first call and keep the machine code in the user's cache.

    For a closure, `variant` must name the values that it closes over.
    """
    # Or closures that other processes cached could share a symbol, and one pass for another.
    function.__qualname__ += variant
    compiled = numba.njit(**_OPTIONS)(function)
    compiled._cache = _MachineCode(f"{function.__module__}.{function.__name__}{variant}")
    return compiled
