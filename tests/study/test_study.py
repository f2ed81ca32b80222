import json
import re
import subprocess
import sys

import jsonschema
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from laser_rc.study import grid, reference
from laser_rc.study.axes import Range
from laser_rc.study.grids import Grids
from laser_rc.study.loading import _Loader
from laser_rc.validation import InputError
from tests.lab import ROOT, SHORT, small_study

STUDIES = sorted((ROOT / "config").rglob("*.yaml"))
TEXT = "tasks:\n  t: {kind: pattern}\nsweeps:\n  s: {task: t}\n"


def run_keys(lab, study):
    trials = Grids.read(lab.write(study)).trials
    return {trial.run_keys()[0] for trial in trials if not trial.setup.is_baseline}


def with_claim(axes, **claim):
    claims = [{"figure": 1, "text": "", "sweep": "map"} | claim]
    return small_study(axes, {"kind": "memory"}, claims=claims)


def with_panel(**panel):
    return small_study(figures={"figure": {"panels": [{"sweep": "map"} | panel]}})


@pytest.mark.parametrize(
    ("study", "words"),
    [
        (small_study(seed=3), "unknown key 'seed'; did you mean 'seeds'"),
        (
            small_study(parameters={"etta": 0.1}),
            "parameters: unknown key 'etta'; did you mean 'eta'",
        ),
        (small_study(parameters={"beta": 0}), "parameters.beta: must be greater than 0"),
        (
            small_study(parameters={"detector": "fast"}),
            "detector: must be 'instant', 'integrate' or 'photodiode'",
        ),
        (small_study(parameters={"eta": [0, 0.1]}), "parameters.eta: .*`axes:`"),
        (small_study({"eta": []}), "axes.eta: the axis is empty"),
        (small_study({"eta": {"start": 1, "stop": 0, "step": 0.1}}), "axes.eta: the axis is empty"),
        (small_study({"eta": [0.5, 1.5]}), "eta: must be less than 1, not 1.5"),
        (small_study({"eta": [0.1, 0.1]}), "eta: 0.1 is given twice"),
        (small_study({"eta": 0.1}), "axes.eta: give a list"),
        (small_study({"nodes": [2.5]}), "nodes: must be a valid integer"),
        (small_study({"horizont": [1]}), "unknown axis 'horizont'; did you mean 'horizon'"),
        (small_study({"eta": [[0, 0.1]]}), "eta: give one number"),
        (small_study({"mask": [[1, -1]]}), "mask has 2 values but nodes is 8"),
        (
            small_study({"eta": [0, 0], "p_dc": [1, 1]}, sweep={"linked": [["eta", "p_dc"]]}),
            "twice",
        ),
        (small_study({"eta": [0], "p_dc": [1, 2]}, sweep={"linked": [["eta", "p_dc"]]}), "as many"),
        (small_study(task={"kind": "narm"}), "did you mean 'narma'"),
        (small_study(task={"kind": "file", "path": "gone.csv"}), "gone.csv: No such file"),
        (small_study(sweep={"task": "tusk"}), "did you mean 'task'"),
        (small_study(sweep={"measure": "capacity"}), "needs independent input"),
        (small_study(sweep={"measure": "g2", "confirm": 2}), "has no best cell"),
        (small_study({"nodes": [4, 8]}, sweep={"measure": "spectrum"}), "fix node_spacing"),
        (with_panel(where={"eta": 0.7}), "eta: 0.7 is not on the axis"),
        (with_panel(quantity="nmes"), "did you mean 'nmse'"),
        (small_study({"p_dc": {"start": 0, "stop": 1, "step": 1e-12}}), "past the limit"),
        (with_panel(where={"eta": 0}, beside=["linear_nmse"]), "give it its own panel"),
        (with_claim({"engine": ["fast", "exact"]}, kind="rises", along="engine"), "has no order"),
        (
            with_claim({}, kind="above", paper=0, quantity="memory", where={"lag": 101}),
            "lag: 101 is not",
        ),
        (
            with_claim({}, kind="ordering", lower_than={"sweep": "map", "where": {"seed": 0}}),
            "same seeds",
        ),
        (small_study(parameters={"seed": 3}), "makes one run but `seeds:` asks for 2"),
        (small_study({"time_step": [1e-13, 1e-12]}), "needs `engine: recurrence`"),
        (small_study(task={"kind": "sine-square", "period": 200}), "the target is constant"),
        (small_study(seeds=1_500_000), "3,000,000 runs is past the limit"),
        (small_study({"nodes": [10**5]}), "less than or equal to 10000"),
        (small_study(task={"kind": "memory", "train": 10**7}), "past the limit of 10,000,000"),
        (small_study(parameters={"delay": 1e-3, "node_spacing": 1e-10}), "delay would span"),
        (small_study(name="Responses"), "the store's folder"),
        (TEXT + "seeds: 1\nseeds: 2\n", "line 6: 'seeds' is given twice"),
        (TEXT.replace("  s", "\ts"), "line 4: this is not valid YAML"),
        ("", "needs `tasks:` and `sweeps:`"),
    ],
)
def test_study__is_refused_with_the_key_and_the_fix(lab, study, words):
    with pytest.raises(InputError, match=words):
        run_keys(lab, study)


@pytest.mark.parametrize(
    ("study", "words"),
    [
        (small_study({"max_lag": [5, 9]}), "axes.max_lag: it has no effect on nmse"),
        (small_study({"max_degree": [1, 2]}, {"kind": "memory"}), "no effect on memory_capacity"),
        (small_study({"horizon": [1, 2]}, sweep={"measure": "memory_capacity"}), "no effect"),
        (small_study({"ridge": [1, 2]}, {"kind": "constant"}), "ridge: it has no effect"),
        (small_study({}, {"kind": "constant"}, {"readout": {"ridge": 1}}), "readout.ridge: it has"),
        (small_study({"input_seed": [1, 2]}, {"kind": "constant"}), "has no seed"),
        (small_study({"gamma": [1, 2]}, {"kind": "constant"}), "no effect without an input"),
        (small_study({"mask_seed": [1, 2]}, parameters={"mask": [1, -1]}), "needs `mask: uniform"),
        (small_study(parameters={"time_step": 1e-13}), "needs `engine: recurrence`"),
        (small_study({"seed": [1, 2]}, sweep={"seeds": 5}), "no effect beside a `seed` axis"),
        (small_study(sweep={"parameters": {"eta": 0.1}}), "the sweep's axis replaces it"),
        (small_study(parameters={"model": "esn"}), "axes.eta: model esn has no such parameter"),
        (small_study(parameters={"leak_rate": 0.5}), "model counting has no such parameter"),
        (small_study({"bandwidth": [1e9]}, parameters={"model": "taps"}), "has no light"),
        (small_study({}, sweep={"measure": "g2"}, parameters={"model": "esn"}), "gives light"),
        (small_study(sweep={"measure": "g2"}, readout={"bandwidth": 1e9}), "pairs of photons"),
        (small_study(sweep={"measure": "g2_lag"}, readout={"adc_bits": 4}), "pairs of photons"),
        (
            with_claim({"eta": [0, 0.1]}, kind="above", paper=0, along="eta"),
            "'along' has no effect",
        ),
    ],
)
def test_setting__that_would_be_ignored_or_mislead_is_refused(lab, study, words):
    with pytest.raises(InputError, match=words):
        run_keys(lab, study)


def test_names__stay_as_they_were_typed(lab):
    text = (
        "name: 007\ntasks:\n  1.0: {kind: pattern}\n"
        "sweeps:\n  1.1: {task: 1.0}\n  1.10: {task: 1.0}\n"
        "figures:\n  true: {panels: [{sweep: 1.10}]}\n"
    )
    study = Grids.read(lab.write(text)).study
    assert (study.name, list(study.sweeps)) == ("007", ["1.1", "1.10"])
    assert study.figures["true"].panels[0].sweep == "1.10"


@pytest.mark.parametrize(
    "name", ["../up", "a/b", "$(touch x)", "<b>", "=1+1", "it's", '"', "{x}", ".", "-x"]
)
@pytest.mark.parametrize("place", ["name", "sweeps"])
def test_name__that_is_not_plain_is_refused_by_name(lab, name, place):
    study = small_study(**{place: name if place == "name" else {name: {"task": "task"}}})
    with pytest.raises(InputError, match="cannot name a file") as refusal:
        run_keys(lab, study)
    assert repr(name) in str(refusal.value)


def test_study__is_the_same_in_capitals_and_as_pasted(lab):
    text = TEXT.replace("t}", "t, axes: {mask: [binary]}}") + "parameters: {detector: integrate}\n"
    shouted = re.sub(r"[a-z]{4,}", lambda word: word[0].upper(), text).replace(": ", ":\xa0")
    assert run_keys(lab, shouted) == run_keys(lab, text)


def test_numbers__mean_what_they_look_like(lab):
    text = (
        TEXT + "seeds: 010\nparameters: {beta: 1e-2, cavity_decay: 1.0E11, nodes: 1e2}\nreadout:\n"
    )
    study = Grids.read(lab.write(text)).study
    assert study.parameters.given() == {"beta": 0.01, "cavity_decay": 1e11, "nodes": 100}
    assert study.seeds == 10


@given(st.integers(-200, 200), st.integers(1, 50), st.integers(0, 40))
@settings(derandomize=True, database=None)
def test_range__holds_the_numbers_that_one_would_type(first, step, steps):
    typed = [float(f"{first + i * step}e-2") for i in range(steps + 1)]
    assert Range(start=typed[0], stop=typed[-1], step=step / 100).values(False) == typed
    assert Range(start=typed[0], stop=typed[-1], num=steps + 1).values(False) == typed


def test_log_range__hits_its_decades_and_rounds_whole_numbers():
    assert Range(start=1e-4, stop=1, num=5, scale="log").values(False) == [1e-4, 1e-3, 0.01, 0.1, 1]
    assert Range(start=10, stop=100, num=3, scale="log").values(True) == [10, 32, 100]


def test_keys__hash_values_and_not_their_spelling_or_place(lab):
    plain = run_keys(lab, small_study({"eta": [0, 0.2]}, parameters={"nodes": 8, "delay": 4e-9}))
    respelled = {"nodes": 8.0, "node_spacing": "5e-10", "amplitude": 5, "delay_ratio": 1}
    other_target = {"kind": "mackey-glass", "horizon": 9}
    assert plain == run_keys(
        lab, small_study({"eta": [0.2, -0.0]}, other_target, parameters=respelled)
    )


@pytest.mark.parametrize(
    "change",
    [
        {"gamma": 0.8}, {"nodes": 9}, {"p_dc": 2}, {"amplitude": 4}, {"beta": 0.1}, {"seed": 5},
        {"carrier_decay": 1e9}, {"cavity_decay": 2e11}, {"delay": 1e-9}, {"node_spacing": 1e-11},
        {"seeding": "every-photon"}, {"detector": "integrate"}, {"engine": "exact"},
        {"mask": "binary"}, {"mask": [1] * 8}, {"mask_seed": 7}, {"delay_ratio": 1.5},
        {"detector": "photodiode"}, {"model": "taps"}, {"model": "esn"},
    ],
)  # fmt: skip
def test_keys__change_with_every_parameter(lab, change):
    changed = small_study(sweep={"parameters": change})
    if "model" in change:
        changed = small_study({}, parameters=change)
    assert run_keys(lab, small_study()).isdisjoint(run_keys(lab, changed))


def test_keys__of_released_stores_stay_the_same(lab):
    assert min(run_keys(lab, small_study())) == "093cef07e5459305a9951784104a5ac6"


def test_file__enters_a_key_by_its_content(lab):
    def keys(name, values):
        (lab.folder / name).write_text("\n".join(map(str, values)))
        return run_keys(lab, small_study(task={"kind": "file", "path": name}))

    values = [i * i % 17 for i in range(sum(SHORT.values()) + 1)]
    assert keys("a.txt", values) == keys("b.csv", map(float, values)) != keys("a.txt", [1, *values])


def test_identity__tells_apart_studies_that_give_other_results(lab):
    def identity(study, *contents):
        for name, power in zip(("a.txt", "b.txt"), contents, strict=False):
            (lab.folder / name).write_text("\n".join(str(i**power % 17) for i in range(301)))
        grids = Grids.read(lab.write(study))
        grids.work(lab.store)
        return grids.identity()

    assert identity(small_study()) == identity(small_study())
    assert identity(small_study()) != identity(small_study(sweep={"parameters": {"nodes": 64}}))
    files = small_study({"path": ["a.txt", "b.txt"]}, {"kind": "file", "path": "a.txt"})
    assert identity(files, 1, 2) != identity(files, 2, 1)


def test_shards__are_balanced_and_hold_each_run_once(lab):
    axes = {"nodes": [8, 32, 64], "p_dc": [1, 2, 3]}
    lab.write(small_study(axes, seeds=2000, shard_minutes=0.02, shard_cores=1))
    shards = lab.shards()
    seconds = [sum(batch.seconds for batch in shard) for shard in shards]
    assert len(shards) > 3
    assert max(seconds) < 1.25 * min(seconds)
    assert 0.6 < min(seconds) < 1.2
    keys = [d.run_keys[0] for s in shards for b in s for d in b.demands if not d.is_baseline]
    assert len(keys) == len(set(keys)) == 18_000
    assert all(len({d.cost.layout.shared for d in b.demands}) == 1 for s in shards for b in s)


@pytest.mark.parametrize("path", STUDIES, ids=lambda path: path.stem)
def test_shipped_study__is_valid_for_us_and_for_editors(path, monkeypatch):
    if path.stem == "vowels":  # the real loader would download its data
        made_up = [[0, 1]] * 4, [[0, 1]], [*"abab"], ["a"]
        monkeypatch.setattr("reservoirpy.datasets.japanese_vowels", lambda **_: made_up)
    assert all(trial.setup.point for trial in Grids.read(path).trials)
    jsonschema.validate(yaml.load(path.read_bytes(), _Loader), json.loads(reference.schema()))


def test_schema_and_reference_page__are_current():
    assert (ROOT / "config/study.schema.json").read_text() == reference.schema(), "make reference"
    assert (ROOT / "docs/reference.md").read_text() == reference.page(), "make reference"


def test_reading_a_study__imports_nothing_heavy():
    script = "import sys, laser_rc.jobs.session as s; s.Grids.read('quick'); print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numba", "xarray", "sklearn", "zarr", "dask", "snakemake", "scipy", "pandas"} & set(
        imported
    )


def test_large_grid__has_the_cells_of_a_small_one_and_names_the_first_at_fault(lab, monkeypatch):
    axes = {"eta": [0.1, 0.2, 0.3], "nodes": [3, 4], "p_dc": [1, 2, 3]}
    expected = run_keys(lab, small_study(axes))
    monkeypatch.setattr(grid, "_MOST_KEPT_CELLS", 0)
    monkeypatch.setattr(grid, "_CELLS_AT_ONCE", 4)
    assert run_keys(lab, small_study(axes)) == expected
    with pytest.raises(InputError, match=r"eta = 0.1, nodes = 3, p_dc = 1000000000.0: the laser"):
        run_keys(lab, small_study(axes | {"p_dc": [1, 1e9, 1e10]}))
