"""Two lasers that inject each other after a delay. The input pumps one, and the other is read."""

import numpy as np


def two_lasers(
    laser,
    bias=2.5,  # in units of the threshold pump
    beta=0.01,
    carrier_decay="2.5 / ns",
    cavity_decay="100 / ns",
    alpha=3,
    coupling="3 / ns",
    offset="1 GHz",  # of the second laser from the first
    back_ratio=1.3,  # the way back takes this many times laser.delay
):
    threshold = cavity_decay / (beta * carrier_decay)  # carriers

    def add_laser(name, pump):
        field = laser.state(f"field {name}", start=1 + 0j)  # |field|² counts photons
        # States are in single precision, so hold a large number as its excess over a usual one.
        excess = laser.state(f"excess carriers {name}")
        carriers = np.maximum(threshold + excess, 0)
        gain = beta * carrier_decay * carriers

        emission = np.sqrt(gain) * laser.complex_noise()
        shot_noise = np.sqrt(2 * carrier_decay * carriers) * laser.noise()
        laser.change(field, 0.5 * (1 + 1j * alpha) * (gain - cavity_decay) * field, noise=emission)
        laser.change(
            excess,
            carrier_decay * (pump * threshold - carriers) - gain * abs(field) ** 2,
            noise=shot_noise - 2 * (np.conj(field) * emission).real,
        )
        return field

    first = add_laser("a", np.maximum(bias + laser.drive, 0))
    second = add_laser("b", bias)

    # Further changes of a state add to the first.
    laser.change(second, 2j * np.pi * offset * second + coupling * laser.past(first))
    laser.change(first, coupling * laser.past(second, back_ratio * laser.delay))

    laser.output(cavity_decay * abs(second) ** 2)  # for `integrate` and `photodiode`
    return second  # a field: `instant` reads its photons, and it has an optical spectrum
