"""Whatever is wrong with the cache costs a compilation and nothing else."""

import errno
from pathlib import Path

import numba
import pytest

from laser_rc.kernels import compiling


def _twice(value):
    return 2 * value


def _thrice(value):
    return 3 * value


def compiles(function=_twice):
    """Whether a kernel that is made afresh, as in a new process, has to be compiled."""
    made = compiling.kernel(function)
    assert made(21) == function(21)
    return not made.stats.cache_hits


def entries(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file())


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))  # numba reads it to compile
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: content[: len(content) // 2],
        lambda content: content[:900] + bytes([content[900] ^ 1]) + content[901:],
    ],
    ids=["empty", "truncated", "flipped"],
)
def test_damaged_entry__is_made_again(folder, damage):
    assert [compiles(), compiles()] == [True, False]
    for path in entries(folder):
        path.write_bytes(damage(path.read_bytes()))
    assert [compiles(), compiles()] == [True, False]


def test_entry_under_the_name_of_another__is_not_run(folder):
    assert [compiles(_twice), compiles(_thrice)] == [True, True]
    first, second = entries(folder)
    first.write_bytes(second.read_bytes())
    assert compiles(_twice) + compiles(_thrice) == 1


def test_unwritable_cache__is_not_replaced_by_one_that_goes_stale(folder):
    folder.write_text("a file, so that not even root can make the folder")
    assert [compiles(), compiles()] == [True, True]


def test_full_disk__leaves_nothing_behind(folder, monkeypatch):
    def fill_up(path, content):
        path.touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_up)
    assert compiles()
    assert not entries(folder)


def test_other_sources_and_other_processors__have_their_own_entries(folder, monkeypatch):
    assert compiles()
    with monkeypatch.context() as patch:
        patch.setattr(compiling, "_BUILD", "edited")
        assert compiles()
    with monkeypatch.context() as patch:
        patch.setattr(numba.core.codegen.CPUCodegen, "magic_tuple", lambda _: ("other", "", ""))
        assert compiles()
    assert not compiles()
    assert len(entries(folder)) == 3
