"""Runs one step of the workflow: `python -m laser_rc.jobs STEP ARGUMENT...`."""

import os
import sys
from concurrent.futures import BrokenExecutor

from laser_rc.jobs.failures import KILLED
from laser_rc.jobs.process import prepare_process


def main(step: str, *arguments: str) -> int:
    prepare_process()  # first, since it also makes the imports quicker
    from laser_rc.jobs.plan import Plan
    from laser_rc.jobs.steps import STEPS
    from laser_rc.validation import InputError

    try:
        STEPS[step](Plan.of_this_job(), *arguments)
    except (InputError, OSError) as error:
        cause = str(error)
    except MemoryError as error:
        cause = (
            f"{step} ran out of memory ({str(error) or 'no details'}); give it more, or fewer cores"
        )
    except BrokenExecutor:
        cause = KILLED
    else:
        return 0
    print(f"\nlaser-rc: {cause}", file=sys.stderr)
    return 1


if __name__ == "__main__":
    status = main(*sys.argv[1:])
    sys.stderr.flush()
    os._exit(status)  # neither wait for batches in flight after an error, nor unload libraries
