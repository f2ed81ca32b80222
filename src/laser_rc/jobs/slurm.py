"""Questions to SLURM, and what its answers mean."""

import math
import os
import re
import subprocess
from collections.abc import Iterable, Sequence
from typing import NamedTuple

ENDINGS = {
    "COMPLETED": "finished",
    "BOOT_FAIL": "lost its node",
    "CANCELLED": "was cancelled",
    "DEADLINE": "missed its deadline",
    "FAILED": "failed",
    "NODE_FAIL": "lost its node",
    "OUT_OF_MEMORY": "ran out of memory",
    "PREEMPTED": "was preempted",
    "TIMEOUT": "ran out of time",
    "GONE": "left the queue unfinished",
}
"""The states that a job never leaves. The last is ours, for a job that SLURM has forgotten."""

_LAST_WORDS = {"DUE TO PREEMPTION": "PREEMPTED", "DUE TO TIME LIMIT": "TIMEOUT"}
_HOPELESS = re.compile(
    "PartitionTimeLimit|PartitionConfig|BadConstraints|PerJob|Max.*PerNode|MaxMemPerLimit|QOSMin"
    "|NotAllowed|NeverSatisfied|requeued.held|JobHoldMaxRequeue"
)
_ANSWER_SECONDS = 60


class NoAnswer(Exception):
    """A SLURM command failed; the message is its complaint."""


class Size(NamedTuple):
    """What a job asks for, or the most that a kind of node offers. The most vital comes first."""

    megabytes: float
    minutes: float
    cores: float

    def __str__(self) -> str:
        return f"{self.cores:.0f} cores, {self.megabytes:.0f} MB and {self.minutes:.0f} minutes"

    def within(self, offers: Iterable["Size"]) -> "Size":
        """The nearest that one of the offers can give."""
        return max((Size(*map(min, self, offer)) for offer in offers), default=self)


class Queued(NamedTuple):
    state: str
    reason: str


def _ask(*command: str, clusters: Sequence[str]) -> list[list[str]]:
    # A user's own defaults for these commands would filter the answer.
    own_defaults = ("SQUEUE_", "SINFO_", "SCANCEL_")
    try:
        answer = subprocess.run(
            [*command, *([f"--clusters={','.join(clusters)}"] if clusters else [])],
            env={name: v for name, v in os.environ.items() if not name.startswith(own_defaults)},
            capture_output=True,
            text=True,
            timeout=_ANSWER_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise NoAnswer(str(error)) from None
    if answer.returncode:
        raise NoAnswer(" ".join(answer.stderr.split()))
    return [line.split("|") for line in answer.stdout.splitlines() if "|" in line]


def queue(clusters: Sequence[str]) -> dict[str, Queued]:
    """This user's jobs by number: in hidden partitions too, and those that ended lately."""
    options = ("--all", "--array", "--states=all", "--noheader", "--format=%i|%T|%r")
    rows = _ask("squeue", f"--user={os.getuid()}", *options, clusters=clusters)
    return {number: Queued(state, reason) for number, state, reason, *_ in rows}


def cancel(name: str, clusters: Sequence[str]) -> None:
    _ask("scancel", f"--user={os.getuid()}", f"--name={name}", clusters=clusters)


def offers(partitions: str, clusters: Sequence[str]) -> list[Size]:
    """Each kind of node in these comma-separated partitions, or else in the default one."""
    options = ("--all", "--exact", "--noheader", "--format=%P|%m|%l|%c|%B")
    return [
        Size(_limit(megabytes), _minutes(time), min(_limit(cores), _limit(cores_for_jobs)))
        for name, megabytes, time, cores, cores_for_jobs in _ask(
            "sinfo", *options, clusters=clusters
        )
        if (name.rstrip("*") in partitions.split(",") if partitions else name.endswith("*"))
    ]


def _limit(text: str) -> float:
    return (int(text) if text.isdecimal() else 0) or math.inf


def _minutes(text: str) -> float:
    """From `[[days-]hours:]minutes:seconds`, or a word for no limit."""
    if not (found := re.fullmatch(r"(?:(?:(\d+)-)?(\d+):)?(\d+):\d+", text)):
        return math.inf
    days, hours, minutes = (int(part or 0) for part in found.groups())
    return max(1, (24 * days + hours) * 60 + minutes)


def is_hopeless(reason: str) -> bool:
    """Whether a job that is pending for this reason would wait for ever."""
    return bool(_HOPELESS.search(reason))


def is_submit_limit(refusal: str) -> bool:
    """Whether `sbatch` may take the job once others have ended."""
    return bool(re.search(r"submit.*limit", refusal, re.I)) and not is_hopeless(refusal)


def ending_in(log: str) -> str:
    """How a job that SLURM has forgotten ended. This needs no accounting."""
    return next((state for words, state in _LAST_WORDS.items() if words in log), "GONE")
