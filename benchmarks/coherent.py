"""28.4 µs of the chaotic textbook laser: built in, as a user's model, and by two peers.

The peers get easier problems. The plain loop has noise in the field alone, and jitcdde has none.
"""

import inspect
import warnings

import numba
import numpy as np
from jitcdde import jitcdde, t, y

from benchmarks import textbook
from benchmarks.cases import SEEDS, per_run
from benchmarks.timing import best_time, show
from laser_rc import simulate

_, *_ARGUMENTS = inspect.signature(textbook.laser_with_feedback).parameters.values()
LASER = {argument.name: float(argument.default) for argument in _ARGUMENTS}
SLOTS = {"nodes": 30, "node_spacing": 5e-11}
DELAY, RUN, STEP = 1.5e-9, 28.4e-6, 5e-12
U = np.zeros(round(RUN / DELAY))
OURS = {
    "`model: coherent`": {"model": "coherent", **LASER},
    "the same as a user's model": {"model": {"python": f"{textbook.__file__}:laser_with_feedback"}},
}


@numba.njit
def plain_heun(rng, p_dc, beta, g, k, transparency, alpha, kappa, phi):
    threshold, back = transparency + k / (beta * g), kappa * np.exp(-1j * phi)

    def slopes(field, n, past):
        gain = beta * g * (n - transparency)
        photons = field.real**2 + field.imag**2
        turning = 0.5 * (1 + 1j * alpha) * (gain - k) * field
        return turning + back * past, g * (p_dc * threshold - n) - gain * photons

    line = np.ones(round(DELAY / STEP) + 1, np.complex128)
    field, n, oldest = 1 + 0j, threshold, 0
    light = np.empty(round(RUN / STEP) // 10)
    for slot in range(len(light)):
        for _ in range(10):
            following = oldest + 1 if oldest + 1 < len(line) else 0
            kick = np.sqrt(beta * g * n * STEP / 2) * complex(rng.normal(), rng.normal())
            a, b = slopes(field, n, line[oldest])
            c, d = slopes(field + STEP * a + kick, n + STEP * b, line[following])
            field, n = field + STEP / 2 * (a + c) + kick, n + STEP / 2 * (b + d)
            line[oldest], oldest = field, following
        light[slot] = field.real**2 + field.imag**2
    return light


def time_plain_loop():
    found = []
    seconds = best_time(lambda: found.append(plain_heun(np.random.default_rng(0), *LASER.values())))
    return seconds, found[0]


def time_jitcdde(stretch=4000):
    """In nanoseconds, with the field in hundreds and the carriers as their net gain."""
    p_dc, beta, g, k, transparency, alpha, kappa, phi = LASER.values()
    g, k, kappa, delay = g / 1e9, k / 1e9, kappa / 1e9, DELAY * 1e9
    real, imaginary, net_gain, old = y(0), y(1), y(2), (y(0, t - delay), y(1, t - delay))
    cos, sin, coupling = np.cos(phi), np.sin(phi), beta * g
    photons = 1e4 * (real**2 + imaginary**2)
    pumped = (p_dc - 1) * g * (coupling * transparency + k)
    system = jitcdde(
        [
            net_gain / 2 * (real - alpha * imaginary) + kappa * (cos * old[0] + sin * old[1]),
            net_gain / 2 * (imaginary + alpha * real) + kappa * (cos * old[1] - sin * old[0]),
            pumped - g * net_gain - coupling * (k + net_gain) * photons,
        ],
        delays=[delay],
        verbose=False,
    )
    system.compile_C(simplify=False)
    system.set_integration_parameters(rtol=1e-4, atol=1e-5, first_step=1e-3, max_step=0.1)
    system.constant_past([1, 0, 0])
    system.adjust_diff()
    times, found = system.t + np.arange(1, 20 * stretch) * 0.05, []
    with warnings.catch_warnings(action="ignore"):  # its step is at times longer than a slot
        seconds = best_time(lambda: found.extend(map(system.integrate, times)), 1)
    return seconds * RUN * 1e9 / stretch, 1e4 * np.square(found)[:, :2].sum(axis=1)


def main():
    peers = {"a plain numba loop, Heun at 5 ps": time_plain_loop(), "jitcdde": time_jitcdde()}
    ours = {name: per_run(5, U, **SEEDS, **SLOTS, **laser) for name, laser in OURS.items()}
    light = {name: simulate(U, **SLOTS, **laser).values.ravel() for name, laser in OURS.items()}
    built_in = next(iter(ours.values()))
    show("The chaotic textbook laser", "Time per run", "Times the first", "Photons")
    show(*["---"] * 4)
    rows = {name: (ours[name], light[name]) for name in ours} | peers
    for name, (seconds, photons) in rows.items():
        settled = photons[3000:].astype(float)
        spread = f"{settled.mean():,.0f} ± {settled.std():,.0f}"
        show(name, f"{seconds * 1e3:,.1f} ms", f"{seconds / built_in:,.2f}", spread)


if __name__ == "__main__":
    main()
