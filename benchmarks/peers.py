"""rebop and bioscrape on our laser, timed on 1 µs at constant pump and scaled to 28.4 µs.

rebop has no delay, so it gets the easier problem, η = 0. Rates for the peers are per ns.
"""

import numpy as np
import rebop
from bioscrape.random import py_seed_random
from bioscrape.simulator import py_simulate_model
from bioscrape.types import Model

from benchmarks.timing import best_time
from laser_rc import simulate
from laser_rc.models.counting import Laser

RUN_NS, STRETCH_NS, SLOT_NS, SETTLING_NS = 7100 * 4, 1000, 0.0625, 100


def _reactions(laser, eta):
    g, k, beta = laser.carrier_decay / 1e9, laser.cavity_decay / 1e9, laser.beta
    reactions = [
        ([], ["n"], laser.p_dc * k / beta),
        (["n"], [], (1 - beta) * g),
        (["n"], ["S"], beta * g),
        (["n", "S"], ["S", "S"], beta * g),
        (["S"], [], k * (1 - eta)),
    ]
    start = {"n": round(laser.threshold_carriers), "S": 0}
    return [reaction for reaction in reactions if reaction[2]], start


def run_rebop(laser):
    reactions, start = _reactions(laser, 0)
    system = rebop.Gillespie()
    for reactants, products, rate in reactions:
        system.add_reaction(rate, reactants, products)
    return system.run(start, tmax=STRETCH_NS, nb_steps=round(STRETCH_NS / SLOT_NS), rng=0).S.values


def run_bioscrape(laser, ticks_per_slot=125):
    """It releases delayed photons only at its output times, so those must be fine: 0.5 ps."""
    plain, start = _reactions(laser, laser.eta)
    reactions = [(a, b, "massaction", {"k": rate}) for a, b, rate in plain]
    fed_back = {"k": laser.cavity_decay / 1e9 * laser.eta}
    reactions.append((["S"], [], "massaction", fed_back, "fixed", [], ["S"], {"delay": 4.0}))
    model = Model(species=list(start), reactions=reactions, initial_condition_dict=start)
    py_seed_random(1)
    times = np.arange(0, STRETCH_NS, SLOT_NS / ticks_per_slot)
    photons = py_simulate_model(times, Model=model, stochastic=True, delay=True).S.values
    return photons[::ticks_per_slot]


def time_and_check(run, **parameters):
    """The peer's time for a whole run, once its photon statistics agree with ours."""
    results = []
    seconds = best_time(lambda: results.append(run(Laser(**parameters)))) * RUN_NS / STRETCH_NS
    settled = round(SETTLING_NS / SLOT_NS)
    ours = simulate(np.zeros(STRETCH_NS // 4), seeding="every-photon", seed=range(64), **parameters)
    ours = ours.values.reshape(64, -1)[:, settled:].astype(float)
    for statistic, tolerance in (np.mean, 0.01), (np.std, 0.02):
        theirs, mine = statistic(results[0][settled:]), statistic(ours, axis=1)
        assert abs(theirs - mine.mean()) < tolerance * theirs + 4 * mine.std(), (run, parameters)
    return seconds
