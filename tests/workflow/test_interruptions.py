import os
import resource
import signal
import subprocess

import psutil
import pytest

from tests.lab import long_study, small_study, wait_until

pytestmark = pytest.mark.slow

RUNS = 16 * 32


@pytest.mark.parametrize(
    ("send", "what"),
    [
        (os.killpg, signal.SIGINT),
        (os.kill, signal.SIGINT),
        (os.killpg, signal.SIGKILL),
        (os.kill, signal.SIGKILL),
    ],
    ids=["Ctrl-C", "SIGINT to Snakemake", "kill -9 of everything", "kill -9 of Snakemake"],
)
def test_interrupted_study__is_finished_by_the_same_command(lab, send, what):
    lab.write(long_study())
    command = ("run", "study.yaml", "--cores", 1)
    process = lab.start("laser_rc", *command)
    wait_until(lambda: len(lab.cubes()) >= 2)
    jobs = psutil.Process(process.pid).children()
    send(process.pid, what)
    lab.finish(process, succeeds=False)
    wait_until(lambda: not any(map(is_alive, jobs)))
    saved = lab.cubes()
    assert len(lab.stored_runs()) < RUNS

    lab.command(*command)
    assert set(saved) < set(lab.cubes())
    lab.assert_nothing_was_repeated(RUNS)
    assert lab.map().nmse.notnull().all()


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_kill_while_drawing__needs_no_unlocking(lab):
    lab.write(small_study())
    process = lab.start_snakemake()
    wait_until((lab.results / "study/figures/map.png").exists)
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    lab.snakemake()
    assert (lab.results / "study/report.html").exists()


def test_live_run__is_left_alone_by_a_run_from_another_folder(lab):
    lab.write(long_study())
    process = lab.start_snakemake()
    wait_until(lab.cubes)
    os.killpg(process.pid, signal.SIGSTOP)
    shards = list(lab.results.glob("study/.plans/*/*.shard.json"))
    elsewhere = ("--directory", "elsewhere", "--config", f"results={lab.results}")
    output = lab.snakemake(*elsewhere, study=lab.folder / "study.yaml", succeeds=False)
    assert f"another run is writing {lab.results / 'study'} (process {process.pid} " in output
    assert [shard.exists() for shard in shards] == [True]


def assert_fails_clearly(lab, process):
    output = lab.finish(process, succeeds=False)
    assert "cannot write to the store" in output
    assert "Traceback" not in output
    assert not list(lab.store.unfinished.iterdir())
    assert not lab.work().damage
    return output


def test_failed_write__gives_a_clear_error_and_damages_nothing(lab):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2_000_000, 2_000_000))

    study = small_study(seeds=16, parameters={}, task={"kind": "mackey-glass", "train": 2000})
    lab.write(study)
    assert_fails_clearly(lab, lab.start_snakemake(preexec_fn=limit_file_size))
    lab.snakemake()
    lab.assert_map_is_right(study)


def test_no_room_for_a_map__gives_its_cause_and_no_half_file(lab):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (25_000, 25_000))

    study = small_study(sweep={"measure": "output"}, seeds=16)
    lab.compute(study)
    output = lab.command("run", "study.yaml", preexec_fn=limit_file_size, succeeds=False)
    assert "File too large: 'results/study/maps/map.nc'" in output
    assert "Traceback" not in output
    assert not list(lab.results.glob("study/maps/*"))


@pytest.mark.system
def test_full_disk__gives_a_clear_error_and_damages_nothing(lab):
    lab.write(long_study())
    lab.store.path.mkdir(parents=True)
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=32m", "tmpfs", lab.store.path], check=True)
    try:
        process = lab.start_snakemake(cores=1)
        wait_until(lab.cubes)
        filler = lab.store.path / "filler"
        with pytest.raises(OSError, match="No space"):
            filler.write_bytes(bytes(32 << 20))
        assert "No space left" in assert_fails_clearly(lab, process)
        filler.unlink()
        lab.snakemake()
        lab.assert_nothing_was_repeated(RUNS)
        lab.assert_map_is_right(long_study())
    finally:
        subprocess.run(["umount", "--lazy", lab.store.path], check=True)
