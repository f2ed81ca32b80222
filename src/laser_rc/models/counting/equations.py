"""The counting laser's processes. All engines but the tuned one are made from this function."""

import numpy as np

from laser_rc.equations.numbers import Number
from laser_rc.equations.system import Equations


def counting_laser(
    laser: Equations,
    p_dc: Number,
    threshold_pump: Number,
    threshold_carriers: Number,
    total_decay: Number,
    coupling: Number,
    absorption: Number,
    cavity_decay: Number,
    eta: Number,
    every_photon: bool,
    absorbs: bool,
    has_feedback: bool,
) -> Number:
    pump = np.maximum(p_dc + laser.drive, 0)
    carriers = laser.count("carriers", start=np.minimum(pump, 1) * threshold_carriers)
    photons = laser.count("photons")

    laser.event(pump * threshold_pump, carriers=+1)
    laser.event((total_decay - coupling) * carriers, carriers=-1)
    laser.event((1 - eta) * cavity_decay * photons, photons=-1, leaves=True)
    if has_feedback:
        fed_back = laser.event(eta * cavity_decay * photons, photons=-1, leaves=True)
        fed_back.later(laser.delay, photons=+1)
    if absorbs:
        laser.event(absorption * photons, photons=-1, carriers=+1)
    if every_photon:
        laser.event(coupling * carriers * (photons + 1), carriers=-1, photons=+1)
        return photons

    spontaneous = laser.count("spontaneous")
    laser.event(coupling * carriers * photons, carriers=-1, photons=+1)
    laser.event(coupling * carriers, carriers=-1, spontaneous=+1)
    laser.event(cavity_decay * spontaneous, spontaneous=-1, leaves=True)
    laser.event(coupling * carriers * spontaneous * (photons == 0), spontaneous=-1, photons=+1)
    return photons + spontaneous
