"""Large studies: planning, a job's memory, inodes, 100,000 real runs, and the answer to Ctrl-C."""

import json
import os
import signal
import time

import psutil

from benchmarks.timing import SNAKEMAKE, fresh_lab, show, time_process
from tests.lab import small_study, wait_until


def grid(etas, biases, seeds, **settings):
    axes = {
        "eta": {"start": 0.1, "stop": 0.3, "num": etas},
        "p_dc": {"start": 1.5, "stop": 3, "num": biases},
    }
    return small_study(axes, seeds=seeds, parameters={"nodes": 16, "delay": 1e-9}, **settings)


def plan_a_million(*size):
    with fresh_lab() as lab:
        lab.write(grid(*size))
        planners = {
            "plan": ("laser_rc", "plan", "study.yaml"),
            "snakemake -n": (*SNAKEMAKE, "--configfile", "study.yaml", "--cores", 2, "-n"),
        }
        for name, command in planners.items():
            seconds, gigabytes = time_process(lab, *command)
            show(f"{name}, η × P_DC × seeds = {size}", f"{seconds:.1f} s", f"{gigabytes:.2f} GB")


def run_for_real(*size):
    with fresh_lab() as lab:
        lab.write(grid(*size, shard_minutes=0.1))
        plan = json.loads(lab.command("plan", "study.yaml", "--json"))
        started, job_memory = time.perf_counter(), 0
        process = lab.start_snakemake()
        while process.poll() is None:
            try:
                jobs = [
                    p
                    for p in psutil.Process(process.pid).children()
                    if "simulate_shard" in p.cmdline()
                ]
                job_memory = max([job_memory, *(job.memory_info().rss for job in jobs)])
            except psutil.Error:
                continue
            time.sleep(0.2)
        lab.finish(process)
        seconds = time.perf_counter() - started
        assert lab.map().nmse.count() == plan["total"]
        entries = list(lab.store.path.rglob("*"))
        stored = sum(entry.stat().st_size for entry in entries if entry.is_file())
        show(
            f"{plan['total']:,} runs in {plan['jobs']} jobs",
            f"{seconds:.0f} s on two cores (planned {plan['core_hours'] * 3600:.0f} core-s)",
            f"largest job {job_memory / 1e9:.2f} GB",
            f"{stored / 1e6:.0f} MB (planned {plan['bytes'] / 1e6:.0f})",
            f"{plan['total'] / len(entries):.0f} runs per inode",
        )
        again = time_process(lab, *SNAKEMAKE, "--configfile", "study.yaml", "--cores", 2)[0]
        status = time_process(lab, "laser_rc", "status", "study.yaml")[0]
        show(f"nothing to do {again:.1f} s", f"status {status:.1f} s")


def answer_ctrl_c():
    with fresh_lab() as lab:
        task = {"kind": "memory", "train": 50_000}
        lab.write(small_study(task=task, parameters={"engine": "exact"}))
        process = lab.start_snakemake()
        wait_until(lambda: "to simulate" in process.log.read_text())
        time.sleep(3)
        started = time.perf_counter()
        os.killpg(process.pid, signal.SIGINT)
        process.wait()
        show("Ctrl-C in a run that takes minutes", f"{time.perf_counter() - started:.2f} s")


if __name__ == "__main__":
    answer_ctrl_c()
    plan_a_million(500, 500, 4)
    plan_a_million(1000, 1000, 1)
    run_for_real(50, 100, 4)
    run_for_real(250, 100, 4)
