import json

import numpy as np
import pint
import pytest
from scipy.optimize import brentq

from laser_rc import simulate
from laser_rc.models.counting import Laser
from laser_rc.study.positions import find_positions
from laser_rc.validation import InputError, validated
from tests.contract import assert_agrees, device_cases, measure
from tests.lab import small_study

CASES = list(device_cases("devices"))
DEVICE = {"transparency": 3000, "nonradiative_decay": 4e9, "seeding": "every-photon"}
CHARGE, PLANCK, LIGHT_SPEED = 1.602176634e-19, 6.62607015e-34, 299792458


@pytest.mark.parametrize(("samples", "laser", "expected"), CASES)
def test_fast__meets_the_contract_on_the_reference(samples, laser, expected):
    assert_agrees(measure(samples, 32, **laser), expected)


@pytest.mark.parametrize(("engine", "case"), [("exact", 3), ("exact", 8), ("recurrence", 6)])
@pytest.mark.slow
def test_other_engines__agree_with_the_reference(engine, case):
    _, laser, expected = CASES[case]
    assert_agrees(measure(125, 8, engine=engine, **laser), expected)


def test_few_carriers__are_absorbed_event_by_event():
    laser = {"beta": 0.5, "carrier_decay": 4e10, "transparency": 8, "nonradiative_decay": 1e10}
    laser |= {"amplitude": 0, "nodes": 4, "node_spacing": 1e-11, "p_dc": 1.2}
    assert_agrees(measure(6000, 32, **laser), measure(6000, 32, engine="exact", **laser))


@pytest.mark.parametrize("p_dc", [0.5, 1, 3])
def test_steady_state__is_that_of_the_equations_and_of_the_plan(p_dc):
    coupling, threshold = 2.5e7, 6.5e9 * 7000

    def net_rate(photons):
        carriers = (p_dc * threshold + coupling * 3000 * photons) / (6.5e9 + coupling * photons)
        return coupling * (carriers * (photons + 1) - 3000 * photons) - 1e11 * photons

    expected = brentq(net_rate, 0, 1e6)
    found = simulate(np.zeros(30), engine="rate-equations", eta=0, p_dc=p_dc, **DEVICE)
    np.testing.assert_allclose(found[-1], expected, rtol=1e-3)
    told = Laser(p_dc=p_dc, **DEVICE).characteristics()
    assert told["photons"] == pytest.approx(expected)
    assert told["threshold_current"] == pytest.approx(CHARGE * threshold)


def test_langevin__is_near_the_counts_when_they_are_large():
    bright = {"beta": 1e-3, "amplitude": 0, "nodes": 16, "node_spacing": 6e-11, **DEVICE}
    assert_agrees(measure(600, 32, engine="langevin", **bright), measure(600, 32, **bright))


@pytest.mark.parametrize(
    ("given", "plain"),
    [
        ({"delay": "4 ns"}, {"delay": 4e-9}),
        ({"node_spacing": "0.1ns"}, {"node_spacing": 1e-10}),
        ({"delay": "0.003 µs"}, {"delay": 3e-9}),
        ({"delay": "3e-9"}, {"delay": 3e-9}),
        ({"delay": pint.Quantity(3300, "ps")}, {"delay": 3.3e-9}),
        *(
            ({"carrier_decay": text}, {"carrier_decay": 2e9})
            for text in ("2 / ns", "2/ns", "2 1/ns", "2 ns^-1", "2 ns-1", "2 ns⁻¹", "2e-3 ps**-1")
        ),
        ({"carrier_decay": pint.Quantity(2, "1/ns")}, {"carrier_decay": 2e9}),
        ({"bandwidth": "2.5 GHz"}, {"bandwidth": 2.5e9}),
        ({"p_dc": f"{3 * CHARGE * 1e19} uA", "amplitude": "0 mA"}, {"p_dc": 3, "amplitude": 0}),
        (
            {"q_factor": 2 * np.pi * LIGHT_SPEED / 1.55e-6 / 2e11, "wavelength": "1550 nm"},
            {"cavity_decay": 2e11},
        ),
    ],
)
def test_equal_values__give_one_key_however_they_are_written(given, plain):
    assert repr(validated(Laser, given).identity()) == repr(Laser(**plain).identity())


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"delay": "4 GHz"}, r"delay: '4 GHz' has the dimension 1 / \[time\], but this needs"),
        ({"p_dc": "2 mW"}, r"p_dc: .* needs \[current\], such as 12 mA"),
        ({"p_dc": "-2 mA"}, "p_dc: must be greater than or equal to 0"),
        ({"delay": "4 NS"}, "delay: 'NS' is not a known unit"),
        ({"delay": "4 ns**9**9**9"}, "delay: .* not a known unit"),
        ({"delay": "4,5 ns"}, "delay: must be a valid number"),
        ({"eta": "0.2 ns"}, "eta: must be a valid number"),
        ({"bandwidth": "4 rad/ns"}, "bandwidth: give a frequency in hertz"),
        ({"q_factor": 1e4}, "q_factor needs a wavelength"),
        ({"q_factor": 1e4, "wavelength": 1e-6, "cavity_decay": 1e11}, "keep one"),
        ({"wavelength": 1550}, "wavelength: must be less than"),
        ({"model": "coherent", "drive": "phase", "amplitude": "1 mA"}, "only with drive: pump"),
    ],
)
def test_wrong_unit__is_refused_by_name(given, message):
    with pytest.raises(InputError, match=message):
        simulate([0.0], **given)


def test_energy__is_conserved_at_beta_1_and_a_wavelength_costs_no_run(lab):
    currents = {"start": "0.1 uA", "stop": "300 nA", "step": "100 nA"}
    axes = {"p_dc": currents, "detector": ["instant", "integrate", "photodiode"]}
    study = small_study(axes, {"kind": "memory", "warmup": 200, "train": 3000}, {"measure": "nmse"})
    study["parameters"] |= {"beta": 1, "amplitude": "0.8 uA"}
    assert "output_power" not in lab.compute(study)["map"]
    study["parameters"]["wavelength"] = "1 um"
    found = lab.compute(study)["map"]
    lab.assert_nothing_was_repeated(18)

    assert (found.p_dc.values.tolist(), found.p_dc.units) == ([1e-7, 2e-7, 3e-7], "A")
    np.testing.assert_allclose(found.output_power * 5e-10, found.pump_energy, rtol=0.01)
    assert find_positions(lab.grids().grid("map"), {"P_DC": "0.2 µA"}, one_run=False) == {"p_dc": 1}
    cell = lab.grids().grid("map").cell(0)
    pump = cell.reservoir.waveform(cell.scoring.data.input[200:])
    assert pump.min() == 0
    expected = pump.mean() * 1e11 * 5e-10 * PLANCK * LIGHT_SPEED / 1e-6
    assert found.pump_energy.values.flat[0] == pytest.approx(expected, rel=1e-9, abs=0)


def test_plan__tells_the_threshold_the_photons_and_the_relaxation_frequency(lab):
    lab.write(small_study({"p_dc": [2.5, 5]}))
    line = "map: threshold 1.6 µA (4,000 carriers), 152 to 401 photons, relaxation 3.1 GHz to 5.04"
    assert line in lab.command("plan", "study.yaml")
    told = json.loads(lab.command("plan", "study.yaml", "--json"))["lasers"]["map"]
    assert told["threshold_carriers"] == [4000, 4000]
