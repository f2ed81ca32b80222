"""What this process may use of its machine."""

import gc
import math
import os
import resource
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

_MEMORY_VARIABLE = "LASER_RC_ALLOTTED_MEBIBYTES"
_MEMBERSHIP = Path("/proc/self/cgroup")
_CGROUPS = Path("/sys/fs/cgroup")
# A cgroup's limit, its use, and the prefix of its statistics, in versions 2 and 1.
_MEMORY_FILES = (
    ("memory.max", "memory.current", ""),
    ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
)
_CPU_FILES = (("cpu.max",), ("cpu.cfs_quota_us", "cpu.cfs_period_us"))


def usable_cores() -> int:
    """The cores that affinity, SLURM and cgroups all allow."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    allotted = _number("SLURM_CPUS_PER_TASK") or _number("SLURM_CPUS_ON_NODE")
    return min(filter(None, [cores or 1, allotted, *_cgroup_cores()]))


def free_memory() -> int:
    """The bytes that this process can still take, within the machine's and its own limits."""
    used = psutil.Process().memory_info()
    room = [psutil.virtual_memory().available, *_cgroup_memory()]
    # Not every site enforces an allocation, but its other jobs count on it all the same.
    if mebibytes := _allotted_mebibytes():
        room.append(mebibytes * 2**20 - used.rss)
    if (address_space := resource.getrlimit(resource.RLIMIT_AS)[0]) != resource.RLIM_INFINITY:
        room.append(address_space - used.vms)
    return max(0, int(min(room)))


def pass_on_allocation() -> None:
    """Snakemake drops SLURM's variables before a job's `srun`, which restores only the cores."""
    os.environ[_MEMORY_VARIABLE] = str(_allotted_mebibytes())


def collect_garbage_seldom() -> None:
    """Imports and plans make millions of objects that last, and each collection walks them all."""
    gc.set_threshold(200_000, 50)


def _allotted_mebibytes() -> int:
    by_cores = _number("SLURM_MEM_PER_CPU") * (_number("SLURM_CPUS_ON_NODE") or 1)
    return _number("SLURM_MEM_PER_NODE") or by_cores or _number(_MEMORY_VARIABLE)


def _number(variable: str) -> int:
    """From the environment, where 0 means no limit."""
    value = os.environ.get(variable, "")
    return int(value) if value.isdecimal() else 0


def _cgroups(controller: str) -> Iterator[Path]:
    """This process's cgroups and all above them, since a limit on any of them binds it."""
    with suppress(OSError):
        for line in _MEMBERSHIP.read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or controller in controllers.split(","):
                own = Path(path.lstrip("/"))
                yield from (_CGROUPS / controllers / each for each in (own, *own.parents))


def _cgroup_cores() -> Iterator[int]:
    for group in _cgroups("cpu"):
        for files in _CPU_FILES:
            with suppress(OSError, ValueError):  # the other version's files, or "max"
                words = [word for file in files for word in (group / file).read_text().split()]
                quota, period = map(int, words)
                if quota > 0:
                    yield math.ceil(quota / period)


def _cgroup_memory() -> Iterator[int]:
    for group in _cgroups("memory"):
        for limit, use, prefix in _MEMORY_FILES:
            with suppress(OSError, ValueError):  # the other version's files, or "max"
                room = int((group / limit).read_text()) - int((group / use).read_text())
                statistics = dict(map(str.split, (group / "memory.stat").read_text().splitlines()))
                # Cached files count as used, but give way when memory is asked for.
                cached = (f"{prefix}active_file", f"{prefix}inactive_file")
                yield room + sum(int(statistics.get(name, 0)) for name in cached)
