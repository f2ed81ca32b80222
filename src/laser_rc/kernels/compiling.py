"""How kernels are compiled and cached."""

import hashlib
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs

# No fastmath: every operation is rounded as IEEE 754 says, so all processors give the same bits.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "nogil": True}
_CACHE_SETTING = threading.Lock()

inlined: Callable[..., Any] = numba.njit(
    forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True, **_OPTIONS
)


@cache
def _cache_folder() -> Path:
    # numba notices edits to a kernel's own file only, so the folder is named after all of them.
    folders = (Path(__file__).parents[1] / name for name in ("kernels", "models"))
    sources = b"".join(path.read_bytes() for top in folders for path in sorted(top.rglob("*.py")))
    digest = hashlib.sha256(sources + numba.__version__.encode()).hexdigest()[:16]
    return Path(numba.config.CACHE_DIR or platformdirs.user_cache_dir("laser-rc")) / digest


def kernel(function: Callable[..., Any], variant: str = "") -> Callable[..., Any]:
    """Compile `function` at its first call and keep the machine code in the user's cache.

    Each `variant` of a closure has its own folder, since processes that add different entries
    to one numba index at once can cross them.
    """
    with _CACHE_SETTING:
        folder = _cache_folder() / f"{function.__name__}{variant}"
        previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            return numba.njit(cache=True, **_OPTIONS)(function)
        finally:
            numba.config.CACHE_DIR = previous
