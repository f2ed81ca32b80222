"""A nanolaser with a few quantum dots, counted event by event.

The model and its values are those of Bundgaard-Nielsen et al., Phys. Rev. Lett. 130, 253801.
The input on the pump and the delayed feedback are additions.
"""

import numpy as np


def quantum_dot(
    laser,
    pump="0.1 / ps",  # a default with a unit lets studies give others: 100 / ns
    emitters=5,
    coupling="0.1 / ps",
    cavity_decay="0.04 / ps",
    dephasing="1 / ps",
    decay="0.0012 / ps",
    fed_back=0,
):
    photons = laser.count("photons")
    excited = laser.count("excited")
    ground = emitters - excited

    # laser.drive is amplitude × gamma × mask × input, in the present slot.
    pumping = pump * np.maximum(1 + laser.drive, 0)
    radiative = 4 * coupling**2 / (cavity_decay + decay + dephasing + pumping)

    # Each event has a rate, and changes counts by their names.
    laser.event(pumping * ground, excited=+1)
    laser.event(decay * excited, excited=-1)
    laser.event(radiative * excited * (photons + 1), excited=-1, photons=+1)
    laser.event(radiative * ground * photons, excited=+1, photons=-1)

    # `leaves` marks what a detector outside can count.
    laser.event((1 - fed_back) * cavity_decay * photons, photons=-1, leaves=True)
    returning = laser.event(fed_back * cavity_decay * photons, photons=-1, leaves=True)
    returning.later(laser.delay, photons=+1)

    return photons  # what `detector: instant` reads
