"""Faults too rare or too small for `make test`: `make soak`, or `python -m tests.soak --help`.

Each check is one job, which returns a line of the report. Work is shared out by the layouts'
estimates and never by the clock, so a size and a seed always try the same lasers.
"""

import argparse
import faulthandler
import math
import sys
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from laser_rc import simulate
from laser_rc.machine import usable_cores
from tests import contract
from tests.every_word import out_of_range

LANE_STEPS, COUNTED_RUNS = 1e11, 128
SECONDS_PER_COUNT, SECONDS_PER_CHECKED_VALUE = 0.3, 2e-8
COMPARED_LASERS, SECONDS_PER_COMPARISON = 100, 2.5
SAMPLES = 3000
PARTS = ["variates", "counts", "contract", "coherent", "own", "reference"]
HUNG_AFTER = 1800  # seconds


class Outcome(NamedTuple):
    fault: str = ""
    lane_steps: float = 0
    errors: pd.DataFrame | None = None


def check_variates():
    return Outcome(str(out_of_range(2**32) or ""))


def _lasers_to_count(seed, lane_steps):
    """Jobs of about equal cost, until they add up to `lane_steps`."""
    for index, laser in enumerate(contract.random_lasers(seed, SAMPLES)):
        if lane_steps <= 0:
            return
        layout = contract.layout(SAMPLES, **laser)
        per_sample = layout.seconds / SAMPLES + laser["nodes"] * SECONDS_PER_CHECKED_VALUE
        samples = math.ceil(SECONDS_PER_COUNT / (COUNTED_RUNS * per_sample))
        steps = COUNTED_RUNS * samples * laser["nodes"] * contract.shape(SAMPLES, **laser).steps
        lane_steps -= steps
        yield check_counts, [seed, index], laser, samples, steps


def check_counts(seed, laser, samples, lane_steps):
    """Responses are whole counts, and the same in another batch."""
    rng = np.random.default_rng(seed)
    again = rng.choice(COUNTED_RUNS, rng.choice([1, 5, 16]), replace=False)
    u = contract.two_tones(samples) if rng.random() < 0.5 else rng.uniform(-1, 1, samples)
    responses = simulate(u, seed=range(COUNTED_RUNS), threads=1, **laser).values
    whole = "bandwidth" in laser or ((responses >= 0) & (responses == np.rint(responses))).all()
    if not (whole and np.isfinite(responses).all()):
        return Outcome(f"not counts: {laser}")
    if not np.array_equal(simulate(u, seed=again, threads=1, **laser), responses[again]):
        return Outcome(f"depends on its batch: {laser}")
    return Outcome(lane_steps=lane_steps)


def _judged(table, laser, tolerances=1):
    beyond = table.error.abs() - contract.STANDARD_ERRORS * table.noise
    fault = "" if (beyond <= tolerances).all() else f"{laser}\n{table.round(2)}"
    return Outcome(fault, errors=table)


def check_contract(seed, draw):
    """Add seeds until the errors are resolved. One that may be too large gets many more."""
    laser = contract.comparable_laser(seed, SAMPLES, SECONDS_PER_COMPARISON / 16, draw)
    reference = contract.reference_for(SAMPLES, **laser)
    sides = [(laser, 32), (reference, 16 if "engine" in reference else 32)]
    cost = sum(contract.layout(SAMPLES, **each).seconds * runs for each, runs in sides) + 0.1
    found = [], []
    for turn in range(1, math.ceil(8 * SECONDS_PER_COMPARISON / cost) + 1):
        for side, (each, runs) in enumerate(sides):
            first = (2 * turn + side) * 32
            seeds = range(first, first + runs)
            found[side].append(contract.run_statistics(SAMPLES, seeds, threads=1, **each))
        table = contract.errors(*(contract.summarise(pd.concat(each)) for each in found))
        resolved = table.noise <= contract.RESOLVED
        suspect = (table.error.abs() > 1) & (table.error.abs() > 2 * table.noise)
        spent = (turn + 1) * cost > SECONDS_PER_COMPARISON
        if _judged(table, laser).fault or (not suspect.any() and (resolved.all() or spent)):
            break
    return _judged(table, laser)


def check_reference(engine, index):
    """A driven row of the reference. The dear engines make one run, with the scatter of `fast`."""
    samples, laser, expected = list(contract.reference_cases())[index]
    found = contract.measure(samples, 64, threads=1, **laser)
    if engine != "fast":
        found["value"] = contract.measure(samples, 1, engine=engine, **laser).value
        found["standard_error"] *= math.sqrt(64)
    return _judged(contract.errors(found, expected), (engine, laser), tolerances=engine != "exact")


def _run(job):
    faulthandler.dump_traceback_later(HUNG_AFTER, exit=True)
    with threadpool_limits(1):
        return job[0](*job[1:])


def _report(title, outcomes):
    faults = [outcome.fault for outcome in outcomes if outcome.fault]
    line = f"{title}: {len(outcomes)} checks, {len(faults)} faults"
    if steps := sum(outcome.lane_steps for outcome in outcomes):
        line += f", {steps:.2g} lane-steps"
    if tables := [outcome.errors for outcome in outcomes if outcome.errors is not None]:
        table = pd.concat(tables)
        resolved = table[table.noise <= contract.RESOLVED]
        line += (
            f"; {len(resolved)} of {len(table)} statistics resolved "
            f"({sum(resolved.index == 'nmse')} of {sum(table.index == 'nmse')} NMSEs), "
            f"the worst at {resolved.error.abs().max():.2f} of its tolerance"
        )
    print(line, *faults, sep="\n", flush=True)
    return len(faults)


def _parts(size, seed):
    compared = range(math.ceil(size * COMPARED_LASERS))
    driven = [i for i, case in enumerate(contract.reference_cases()) if case[1]["amplitude"]]
    engines = ("fast", "exact", "recurrence")
    rows = [(check_reference, engine, index) for index in driven for engine in engines]
    return {
        "variates": [(check_variates,)],
        "counts": list(_lasers_to_count(seed, size * LANE_STEPS)),
        "contract": [(check_contract, [seed, 1, i], contract.random_laser) for i in compared],
        "coherent": [
            (check_contract, [seed, 2, i], contract.random_coherent_laser) for i in compared
        ],
        "own": [(check_contract, [seed, 3, i], contract.random_quantum_dot) for i in compared[::5]],
        "reference": rows[: math.ceil(size * len(rows))],
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=float, default=1, help="1 is 1e11 lane-steps")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cores", type=int, default=usable_cores())
    parser.add_argument("--only", choices=PARTS)
    options = parser.parse_args()
    with ProcessPoolExecutor(options.cores) as pool:
        faults = [
            _report(title, list(pool.map(_run, jobs)))
            for title, jobs in _parts(options.size, options.seed).items()
            if options.only in (None, title)
        ]
    sys.exit(any(faults))


if __name__ == "__main__":
    main()
