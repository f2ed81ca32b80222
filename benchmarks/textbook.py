"""The chaotic textbook laser, as a user would write it."""

import numpy as np


def laser_with_feedback(
    laser,
    p_dc=1.11,
    beta=1.7136e-5,
    carrier_decay=4.902e8,
    cavity_decay=5.189e11,
    transparency=1.4e8,
    alpha=3,
    feedback_rate=1.553e9,
    feedback_phase=0.87,
):
    threshold = transparency + cavity_decay / (beta * carrier_decay)
    field, excess = laser.state("field", start=1 + 0j), laser.state("excess")
    n = threshold + excess
    gain = beta * carrier_decay * (n - transparency)
    pump = np.maximum(p_dc + laser.drive, 0) * carrier_decay * threshold
    emission = np.sqrt(beta * carrier_decay * n) * laser.complex_noise()
    feedback = feedback_rate * np.exp(-1j * feedback_phase) * laser.past(field)
    laser.change(field, 0.5 * (1 + 1j * alpha) * (gain - cavity_decay) * field + feedback, emission)
    laser.change(
        excess,
        pump - carrier_decay * n - gain * abs(field) ** 2,
        np.sqrt(2 * carrier_decay * n) * laser.noise() - 2 * (np.conj(field) * emission).real,
    )
    return field
