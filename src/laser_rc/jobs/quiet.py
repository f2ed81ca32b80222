"""Run Snakemake in this process, and keep its log off the terminal."""

import io
import logging
import sys
from contextlib import redirect_stderr
from typing import Any

from snakemake import cli
from snakemake.exceptions import print_exception
from snakemake.logging import logger

from laser_rc.jobs.failures import cause_in
from laser_rc.jobs.session import Session
from laser_rc.report.progress import say

_MOST_CAUSES = 3
_SAYS_NOTHING = ("At least one job did not", "Exiting because a job", "CalledProcessError")


class _HeldLog(logging.Filter):
    """Keeps back all that Snakemake would print. Its log file still gets everything."""

    def __init__(self) -> None:
        super().__init__()
        self.records: list[logging.LogRecord] = []
        self._terminal: logging.Handler | None = None

    def filter(self, record: logging.LogRecord) -> bool:
        # Snakemake makes its handlers after we begin, so this looks for them as records pass.
        for handler in logger.handlers:
            if handler.name == "DefaultStreamHandler":
                self._terminal = handler
                handler.addFilter(self._hold)
        return True

    def _hold(self, record: logging.LogRecord) -> bool:
        self.records.append(record)
        return False

    def release(self) -> None:
        logger.removeFilter(self)
        if self._terminal:
            self._terminal.removeFilter(self._hold)
            for record in self.records:
                self._terminal.handle(record)


def _parse(arguments: list[str]) -> tuple[Any, Any]:
    """Snakemake's parser and options, without its note on which profiles it uses."""
    printed = io.StringIO()
    try:
        with redirect_stderr(printed):
            return cli.parse_args(arguments)
    except SystemExit:
        sys.stderr.write(printed.getvalue())
        raise


def run_snakemake(arguments: list[str]) -> int:
    """The exit status. Only a call that executes the workflow is quiet, and not a dry run."""
    sys.argv = ["snakemake", *arguments]  # for its log
    held = _HeldLog()
    try:
        parser, options = _parse(arguments)
        if not (options.dryrun or options.verbose or options.printshellcmds or options.debug_dag):
            logger.addFilter(held)
            logging.raiseExceptions = False  # a log on a full disk must not bury the cause
        succeeded = cli.args_to_api(options, parser)
    except Exception as error:
        print_exception(error)
        succeeded = False

    session = Session.current
    if session is None or not session.is_executing:
        held.release()
        return 0 if succeeded else 1
    session.finish(succeeded)
    if not succeeded:
        for cause in [] if session.was_interrupted else causes(held.records)[-_MOST_CAUSES:]:
            say(f"laser-rc: {cause}")
        say("The study is unfinished. Its finished runs are kept, and the same command goes on.")
        for log in session.logs:
            say(f"Snakemake's log is {log}")
    return 0 if succeeded else 1


def _without_traceback(error: str) -> str:
    if "Traceback (most recent" in error:
        return error.strip().splitlines()[-1]
    return error.partition('\n  File "')[0].removeprefix("WorkflowError:").strip()


def causes(records: list[logging.LogRecord]) -> list[str]:
    """What Snakemake's errors add to the words of local jobs, which reach the terminal."""
    found = []
    for record in records:
        if record.levelno < logging.ERROR:
            continue
        text = record.getMessage()
        if hasattr(record, "rule_msg"):
            # A cluster job's cause is the first line of its message.
            cause = (record.rule_msg or "").partition("\n")[0]
            logs = getattr(record, "log", ())
            found += [f"{cause} Its log is {log}" for log in logs if cause]
        elif "\nlaser-rc: " in text:
            found.append(cause_in(text))
        elif not any(words in text for words in _SAYS_NOTHING):
            found.append(_without_traceback(text))
    return list(dict.fromkeys(found))
