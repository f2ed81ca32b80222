import pickle
import shutil
import textwrap

import numpy as np
import pytest
import xarray as xr
from scipy import stats

import laser_rc
from laser_rc import simulate, start
from laser_rc.validation import InputError
from tests.contract import (
    EXAMPLES,
    QUANTUM_DOT,
    assert_agrees,
    measure,
    reservoir,
    two_tones,
)
from tests.lab import small_study

TWO_LASERS = {"python": f"{EXAMPLES}/two_lasers.py:two_lasers"}


@pytest.fixture
def model(tmp_path):
    def write(body, arguments=""):
        lines = textwrap.indent(textwrap.dedent(body).strip(), "    ")
        text = f"import math\nimport numpy as np\ndef mine(laser, {arguments}):\n{lines}\n"
        (tmp_path / "mine.py").write_text(text)
        return {"python": f"{tmp_path}/mine.py:mine"}

    return write


def assert_mean(values, expected, share=0.0):
    assert abs(np.mean(values) - expected) < 4 * stats.sem(values) + share * abs(expected)


@pytest.mark.parametrize(("engine", "samples"), [("fast", 400), ("exact", 40)])
@pytest.mark.parametrize(
    ("pump", "photons", "g2"),
    [("0.01 / ps", 0.6905, 1.2928), ("0.1 / ps", 4.798, 1.0765), ("0.6 / ps", 25.09, 1.0151)],
)
def test_quantum_dot__has_its_exact_stationary_state(engine, samples, pump, photons, g2):
    light = simulate(np.zeros(samples), model=QUANTUM_DOT, pump=pump, engine=engine, seed=range(32))
    counts = light.values[:, 1:].reshape(32, -1).astype(float)
    assert_mean(counts.mean(axis=1), photons)
    assert_mean((counts * (counts - 1)).mean(axis=1) / counts.mean(axis=1) ** 2, g2)


@pytest.mark.slow
def test_events_on_lanes__meet_the_contract_with_a_drive_and_a_split_delay():
    dot = {"model": QUANTUM_DOT, "fed_back": 0.6, "amplitude": 2, "nodes": 4, "mask_seed": 0}
    dot |= {"node_spacing": 3e-11, "delay_ratio": 1.37, "detector": "photodiode"}
    assert_agrees(measure(3000, 64, **dot), measure(3000, 48, engine="exact", **dot))


def test_two_lasers__uncoupled_are_each_the_coherent_laser():
    common = {"alpha": 3, "amplitude": 0, "nodes": 16, "node_spacing": 6.25e-11}
    found = measure(600, 32, model=TWO_LASERS, coupling=0, offset=0, **common)
    assert_agrees(found, measure(600, 32, model="coherent", **common))


def test_linear_equation_with_two_delays__has_its_variance_and_its_memory(model):
    relaxing = model(
        """
        x, echo = laser.state("x"), laser.state("echo", start=2)
        laser.change(x, -rate * x, noise=np.sqrt(2 * rate) * laser.noise())
        laser.change(echo, 50 * rate * (laser.past(x) - laser.past(x, 2.5 * laser.delay) - echo))
        return echo
        """,
        'rate="1 / ns"',
    )
    slots = {"nodes": 10, "node_spacing": "0.1 ns"}
    echo = simulate(np.zeros(1000), model=relaxing, seed=range(32), **slots).values[:, 20:]
    # Two copies of a process of variance 1, 1.5 ns apart, through a low-pass 50 times as quick.
    expected = 2 * (50 / 51 - np.exp(-1.5) * 2500 / 2499)
    assert_mean(echo.var(axis=(1, 2)), expected, share=0.01)


def test_delay_equation__follows_its_solution(model):
    falling = model(
        'x = laser.state("x", start=1)\nlaser.change(x, -laser.past(x) / laser.delay)\nreturn x'
    )
    found = simulate(np.zeros(3), model=falling, nodes=1, delay=1e-9).values[:, 0]
    np.testing.assert_allclose(found, [0, -1 / 2, -1 / 6], atol=0.005)


@pytest.mark.parametrize("size", [1e-24, 1, 1e21])
def test_laser_without_spontaneous_emission__turns_on_in_any_units(model, size):
    class_b = model(
        """
        s, n = laser.state("s", start=1e-3 * size), laser.state("n")
        laser.change(s, (n / size - 1) * s / 2e-12)
        laser.change(n, (1.5 * size - n - n * (s / size)) / 2e-9)
        return s / size
        """,
        "size=1",
    )
    found = simulate(np.zeros(30), model=class_b, size=size)
    np.testing.assert_allclose(found[-1], 0.5, rtol=1e-4)


def test_slow_state__moves_although_each_step_is_below_its_rounding(model):
    warming = model(
        """
        quick, kelvin = laser.state("quick", start=1), laser.state("kelvin", start=300)
        laser.change(quick, (laser.drive - quick) / 5e-12)
        laser.change(kelvin, (301 - kelvin) / 1e-5)
        return kelvin - 300
        """
    )
    found = simulate(two_tones(500), model=warming)[-1, -1]
    assert found == pytest.approx(1 - np.exp(-500 * 4e-9 / 1e-5), abs=1e-4)


@pytest.mark.parametrize("own", [QUANTUM_DOT, TWO_LASERS], ids=["events", "fields"])
def test_run__has_the_same_bits_alone_among_others_and_in_pieces(own):
    rng, u = np.random.default_rng(0), two_tones(30)
    extra = {"fed_back": 0.5} if own is QUANTUM_DOT else {}
    common = {"model": own, "detector": "photodiode", "nodes": 5, **extra}
    points = [
        {"node_spacing": rng.uniform(2e-11, 8e-11), "delay": rng.uniform(1e-10, 1e-9), "seed": i}
        for i in range(40)
    ]
    together = simulate(u, points=points, input_peak=1, **common).values
    for index in 0, 17, 39:
        laser = start(input_peak=1, **common, **points[index])
        pieces = [laser.advance(piece) for piece in np.split(u, [1, 11])]
        np.testing.assert_array_equal(np.concatenate(pieces), together[index])


COUNT = 'n = laser.count("n", start=3)\n'
STATE = 'x = laser.state("x", start=1)\n'
MISTAKES = [
    (COUNT + "laser.event(rat * n, n=-1)", r"line 5 \(laser.event\(rat .*NameError.*'rat'"),
    (COUNT + "laser.event(1e9, m=+1)", r"line 5.*unknown count 'm'"),
    (COUNT + "laser.event(1e9, n=0.5)", r"line 5.*whole number"),
    (COUNT + "if n > 0:\n    pass", r"line 5.*np.where"),
    (COUNT + "laser.event(max(n, 1), n=-1)", r"line 5.*np.maximum"),
    (COUNT + "laser.event(math.sqrt(n), n=-1)", r"line 5.*np.sqrt"),
    (COUNT + "laser.event(np.arctan(n), n=-1)", r"line 5.*np.arctan is not available"),
    (COUNT + "laser.event(laser.past(n), n=-1)", r"line 5.*later"),
    (COUNT + "laser.event(1j * n, n=-1)", r"line 5.*real number"),
    (COUNT + "laser.event(1e9 * n, n=-1", r"line 5.*SyntaxError"),
    (COUNT + "laser.event(1e9 * n, n=-1)", r"mine.py:mine: return one thing"),
    (COUNT + "return n", r"nothing changes"),
    (COUNT + 'laser.state("x")', r"line 5.*either counts or states"),
    (COUNT + "laser.event(1e12 * (1 - n), n=+1)\nreturn n", r"line 5.*rate gets negative"),
    (COUNT + "laser.event(1e12, n=-1)\nreturn n", r"line 5.*n gets negative"),
    (STATE + 'laser.state("x")', r"line 5.*a name of its own"),
    (STATE + "laser.change(2 * x, 1)", r"line 5.*what `laser.state` gave"),
    (STATE + "laser.change(x, 1j * x)", r"line 5.*start such as 0j"),
    (STATE + "laser.change(x, laser.noise())", r"line 5.*noise="),
    (STATE + "laser.change(x, 0, noise=x)", r"line 5.*times one `laser.noise"),
    (STATE + "laser.change(x, 0, noise=laser.noise() ** 2)", r"line 5.*times one"),
    (STATE + "laser.change(x, laser.past(x, x))", r"line 5.*a delay can depend on parameters"),
    (STATE + "laser.change(x, laser.past(x, 0))\nreturn x", r"a delay of 0 s"),
    (STATE + "laser.change(x, x / (laser.delay - 4e-9))\nreturn x", r"no finite value for delay"),
    (STATE + "laser.change(x, np.random.randn())\nreturn x", r"other equations each time"),
    (STATE + "laser.change(x, -1e9)\nreturn np.sqrt(x)", r"what it returns .* no longer finite"),
    (COUNT.replace("3", "2e8") + "laser.event(1e9 * n, n=-1)\nreturn n", r"engine: langevin"),
    (STATE + "laser.change(x, 1e12 * np.sqrt(x - 2))\nreturn x", r"does not stay finite"),
]


@pytest.mark.parametrize(("body", "message"), MISTAKES)
def test_mistake__gets_a_message_about_the_users_line(model, body, message):
    with pytest.raises(InputError, match=message):
        simulate(np.zeros(3), model=model(body))


@pytest.mark.parametrize(
    ("arguments", "given", "message"),
    [
        ("rate", {}, "give rate a default"),
        ("gamma=1", {}, "'gamma' is taken"),
        ("rate=1, Rate=2", {}, "but for capitals"),
        ('rate="1 rad/ns"', {"rate": "1 GHz"}, "give an angular frequency"),
        ('rate="1 / ns"', {"rate": "2 ns"}, r"rate: '2 ns' has the dimension \[time\]"),
        ("rate=1", {"rates": 2}, "did you mean 'rate'"),
        ("rate=1", {"engine": "exact"}, "needs a model of events"),
        ("rate=1", {"detector": "photodiode"}, "call `laser.output`"),
    ],
)
def test_parameters__are_checked(model, arguments, given, message):
    own = model(STATE + "laser.change(x, -x)\nreturn x", arguments)
    with pytest.raises(InputError, match=message):
        simulate(np.zeros(3), model=own, **given)


def test_run_that_blows_up_after_its_pilot__is_refused_and_not_returned(model):
    growing = model(STATE + "laser.change(x, 1e7 * x)\nreturn x")
    with pytest.raises(InputError, match="no longer finite"):
        simulate(np.zeros(3000), model=growing)


def test_key__follows_the_text_and_the_values_but_not_the_place(tmp_path):
    shutil.copy(EXAMPLES / "quantum_dot.py", tmp_path)
    moved = {"python": f"{tmp_path}/quantum_dot.py:quantum_dot"}
    usual = reservoir(QUANTUM_DOT)
    assert reservoir(moved, pump="100 / ns").identity() == usual.identity()
    assert reservoir(moved, emitters=4).identity() != usual.identity()
    assert pickle.loads(pickle.dumps(usual)) == usual
    path = tmp_path / "quantum_dot.py"
    path.write_text(path.read_text().replace("photons + 1", "photons + 2"))
    assert reservoir(moved).identity() != usual.identity()


def own_study(lab):
    shutil.copy(EXAMPLES / "quantum_dot.py", lab.folder / "my dot.py")
    study = small_study({"pump": ["0.05 / ps", "0.1 / ps"]})
    study["parameters"] |= {"model": {"python": "my dot.py:quantum_dot"}, "Emitters": 3}
    return study


def test_study__gives_one_map_by_any_route_and_its_copy_needs_no_file(lab):
    study = own_study(lab)
    lab.command("run", lab.write(study))
    lab.assert_map_is_right(study)
    assert lab.map().pump.values.tolist() == [5e10, 1e11]
    (lab.folder / "my dot.py").unlink()
    again = lab.compute((lab.results / "study/study.yaml").read_text(), "copy")
    xr.testing.assert_identical(again["map"], lab.map())
    lab.assert_nothing_was_repeated(4)


def test_own_model__can_be_on_an_axis_and_be_searched(lab, monkeypatch):
    monkeypatch.chdir(lab.folder)
    study = own_study(lab)
    own = study["parameters"].pop("model")
    study["sweeps"]["map"]["axes"] = {"model": [own, "taps"]}
    over = {"pump": {"low": "1 / ns", "high": "100 / ns"}}
    study["searches"] = {
        "best": {"task": "task", "parameters": {"model": own}, "over": over, "runs": 64}
    }
    maps = laser_rc.run(study, progress=False)
    assert maps["map"].model.values.tolist() == ["my dot.py:quantum_dot", "taps"]
    assert maps["confirmed/best"].nmse.notnull().all()
