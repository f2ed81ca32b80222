"""The Lang–Kobayashi equations, with injection and quantum noise."""

import numpy as np

from laser_rc.equations.numbers import Number
from laser_rc.equations.system import Equations


def lang_kobayashi(
    laser: Equations,
    p_dc: Number,
    threshold_pump: Number,
    threshold_carriers: Number,
    total_decay: Number,
    coupling: Number,
    cavity_decay: Number,
    alpha: Number,
    gain_compression: Number,
    feedback_rate: Number,
    feedback_phase: Number,
    injection_rate: Number,
    injection_photons: Number,
    detuning: Number,
    drive: str,
    compresses: bool,
    has_feedback: bool,
    has_injection: bool,
) -> Number:
    pump = np.maximum(p_dc + laser.drive, 0) if drive == "pump" else p_dc
    field = laser.state("field", start=1 + 0j)
    # Single precision cannot hold 2e8 carriers to one, but it can hold their excess over threshold.
    excess = laser.state("excess", start=(np.minimum(pump, 1) - 1) * threshold_carriers)
    photons = abs(field) ** 2
    net_gain = coupling * excess
    if compresses:
        compression = gain_compression * photons
        net_gain = (net_gain - cavity_decay * compression) / (1 + compression)

    spread = np.sqrt(np.maximum(threshold_carriers + excess, 0))
    emission = np.sqrt(coupling) * spread * laser.complex_noise()
    decay_noise = np.sqrt(2 * total_decay) * spread * laser.noise()
    laser.change(field, 0.5 * net_gain * ((1 + 1j * alpha) * field), noise=emission)
    laser.change(
        excess,
        (pump - 1) * threshold_pump - total_decay * excess - (cavity_decay + net_gain) * photons,
        noise=decay_noise - 2 * (field.conj() * emission).real,
    )
    if has_feedback:
        laser.change(field, feedback_rate * np.exp(-1j * feedback_phase) * laser.past(field))
    if has_injection:
        injected = {
            "pump": 1,
            "intensity": np.sqrt(np.maximum(1 + laser.drive, 0)),
            "phase": np.exp(1j * laser.drive),
        }[drive]
        laser.change(field, injection_rate * np.sqrt(injection_photons) * injected)
        laser.change(field, -2j * np.pi * detuning * field)
    laser.output(cavity_decay * photons)
    return field
