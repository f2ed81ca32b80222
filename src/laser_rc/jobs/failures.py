"""Put a job's failure into words."""

import logging
import re

KILLED = "a process was killed, most often for lack of memory; give it more, or use fewer cores"


def cause_in(log: str) -> str:
    """Why a job failed, from what it printed. Empty if that does not tell."""
    if own := re.findall(r"^laser-rc: (.*)", log, re.M):
        return own[-1]
    if re.search(r"SIGKILL|oom[-_]kill", log):
        return KILLED
    if died := re.search(r"died with <Signals\.(\w+)", log):
        return f"a process died of {died[1]}"
    return "".join(re.findall(r"^[\w.]+Error: .*", log, re.M)[:1])


class NameKills(logging.Filter):
    """A job that the kernel kills cannot say why, so add that to Snakemake's complaint."""

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno >= logging.ERROR and "died with <Signals." in record.getMessage():
            complaint = record.getMessage()
            record.msg, record.args = f"{complaint}\nlaser-rc: {cause_in(complaint)}", ()
        return True
