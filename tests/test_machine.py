import os
import resource
from types import SimpleNamespace

import psutil
import pytest

from laser_rc import machine

MIB = 2**20


@pytest.fixture
def cgroups(tmp_path, monkeypatch):
    """A machine of 64 cores and 64 GiB, where this process has 100 MiB and maps 300 MiB."""
    monkeypatch.setattr(os, "environ", {})
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64))
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=2**36))
    used = SimpleNamespace(rss=100 * MIB, vms=300 * MIB)
    monkeypatch.setattr(psutil.Process, "memory_info", lambda _: used)
    monkeypatch.setattr(resource, "getrlimit", lambda _: (resource.RLIM_INFINITY,) * 2)
    monkeypatch.setattr(machine, "_MEMBERSHIP", tmp_path / "cgroup")
    monkeypatch.setattr(machine, "_CGROUPS", tmp_path)

    def write(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{content}\n")

    return write


def limits():
    return machine.usable_cores(), machine.free_memory() / MIB


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({}, (64, 65536)),
        ({"CPUS_PER_TASK": 2, "CPUS_ON_NODE": 4, "MEM_PER_NODE": 1000}, (2, 900)),
        ({"CPUS_ON_NODE": 3, "MEM_PER_CPU": 500}, (3, 1400)),
        ({"CPUS_ON_NODE": 128, "MEM_PER_NODE": 0}, (64, 65536)),
        ({"MEM_PER_NODE": 50}, (64, 0)),
    ],
)
def test_slurm_allocation__binds_even_where_nothing_enforces_it(cgroups, variables, expected):
    os.environ |= {f"SLURM_{name}": str(value) for name, value in variables.items()}
    assert limits() == expected


def test_allotted_memory__outlives_slurms_variables(cgroups):
    os.environ["SLURM_MEM_PER_NODE"] = "1000"
    machine.pass_on_allocation()
    del os.environ["SLURM_MEM_PER_NODE"]
    assert limits() == (64, 900)


def test_cgroup_2__binds_from_above_and_counts_cached_files_as_free(cgroups):
    cgroups(
        {
            "cgroup": "0::/job/step",
            "job/step/cpu.max": "max 100000",
            "job/step/memory.max": "max",
            "job/cpu.max": "250000 100000",
            "job/memory.max": 1000 * MIB,
            "job/memory.current": 900 * MIB,
            "job/memory.stat": f"anon 5\nactive_file {200 * MIB}\ninactive_file {400 * MIB}",
        }
    )
    assert limits() == (3, 700)


def test_cgroup_1__binds_in_a_container_that_sees_only_its_own(cgroups):
    cgroups(
        {
            "cgroup": "4:memory:/docker/abc\n2:cpu,cpuacct:/docker/abc\n0::/",
            "cpu,cpuacct/docker/cpu.cfs_quota_us": -1,
            "cpu,cpuacct/docker/cpu.cfs_period_us": 100000,
            "cpu,cpuacct/cpu.cfs_quota_us": 50000,
            "cpu,cpuacct/cpu.cfs_period_us": 100000,
            "memory/memory.limit_in_bytes": 1000 * MIB,
            "memory/memory.usage_in_bytes": 900 * MIB,
            "memory/memory.stat": f"inactive_file 0\ntotal_inactive_file {400 * MIB}",
        }
    )
    assert limits() == (1, 500)


def test_address_space_limit__leaves_what_is_not_mapped(cgroups, monkeypatch):
    monkeypatch.setattr(resource, "getrlimit", lambda _: (1000 * MIB, resource.RLIM_INFINITY))
    assert limits() == (64, 700)
