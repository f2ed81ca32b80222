"""What a laser gives and takes. Any measure's map holds these if the wavelength is known."""

from laser_rc.arrays import Floats
from laser_rc.measures.base import Quantity
from laser_rc.models.base import Reservoir
from laser_rc.models.device import Device
from laser_rc.store.scores import Score
from laser_rc.tasks import TaskData

_PLANCK_TIMES_LIGHT_SPEED = 6.62607015e-34 * 299_792_458
ENERGIES = {
    "output_power": Quantity("output power", "W"),
    "pump_energy": Quantity("pump energy per sample", "J"),
}


def energies(laser: Reservoir, data: TaskData, responses: Floats, wavelength: float) -> Score:
    """Each pumped carrier is taken to cost one photon's energy, which is the least possible."""
    assert isinstance(laser, Device)
    settled = slice(data.task.warmup, None)
    rates = laser.output_rate(responses[settled]), laser.pumped_per_sample(data.input[settled])
    photon = _PLANCK_TIMES_LIGHT_SPEED / wavelength
    return {name: rate * photon for name, rate in zip(ENERGIES, rates, strict=True)}
