import numpy as np
import pytest
import xarray as xr
import yaml

import laser_rc
from laser_rc.measures import MEASURES
from laser_rc.measures.base import Measure, Quantity
from laser_rc.models.esn import EchoStateNetwork
from laser_rc.report.map_files import read_map
from laser_rc.runs import batch_task
from laser_rc.store import scores
from laser_rc.study.grids import Grids
from laser_rc.study.outlook import Outlook
from laser_rc.study.prune import find_unused
from laser_rc.validation import InputError
from tests.search.studies import (
    OVER,
    assert_same_path,
    count_scores,
    generation_files,
    run,
    search_study,
    trials,
    winner,
)


@pytest.fixture
def simulated(monkeypatch):
    """The key of each run, as often as it is simulated."""
    keys, simulate = [], batch_task.BatchTask._simulate

    def noting(self, missing, *rest):
        keys.extend(missing)
        return simulate(self, missing, *rest)

    monkeypatch.setattr(batch_task.BatchTask, "_simulate", noting)
    return keys


@pytest.mark.parametrize(("key", "p_dc", "eta"), [("maximise", 4, 0.5), ("minimise", 2, 0)])
def test_brightest_and_dimmest_laser__lie_at_the_bounds(lab, key, p_dc, eta):
    over = {"p_dc": {"low": 2, "high": 4}, "eta": [0, 0.25, 0.5]}
    study = search_study({"kind": "constant"}, over=over, runs=128, population=16)
    study["searches"]["best"][key] = "photons"
    tree = run(study, lab.store.path)
    assert (winner(tree)["p_dc"], winner(tree)["eta"]) == (pytest.approx(p_dc, abs=0.04), eta)
    side = "high" if key == "maximise" else "low"
    assert yaml.safe_load(trials(tree).bounds_touched) == {"p_dc": {side: 1}, "eta": {side: 1}}


class Distance(Measure):
    """From one laser, whatever its responses."""

    name = chosen_by = "distance"

    def quantities(self, task):
        return {"distance": Quantity("distance")}

    def prepare(self, data, readout):
        def distance(runs):
            laser = runs[0].reservoir
            offsets = [
                laser.eta - 0.3,
                np.log10(laser.gamma / 0.02) / 3,
                (laser.mask_seed - 7) / 20,
            ]
            offsets += [laser.detector != "integrate", (laser.nodes - 3) / 5]
            return {"distance": np.sum(np.square(offsets))}

        return distance


def test_search__finds_real_log_whole_and_listed_values_between_the_bounds(lab, monkeypatch):
    monkeypatch.setitem(MEASURES, "distance", Distance())
    over = {
        "eta": {"low": 0, "high": 0.8},
        "gamma": {"low": 1e-3, "high": 1, "scale": "log"},
        "mask_seed": {"low": 0, "high": 20},
        "detector": ["instant", "integrate", "photodiode"],
        "nodes": [2, 3, 5, 6],
    }
    found = winner(
        run(search_study(over=over, measure="distance", runs=640, population=32), lab.store.path)
    )
    assert (found["mask_seed"], found["detector"], found["nodes"]) == (7, "integrate", 3)
    assert (found["eta"], found["gamma"]) == pytest.approx((0.3, 0.02), rel=0.05)


def test_winner__is_the_same_on_any_number_of_cores_and_in_any_order_of_keys(lab):
    one = run(search_study(), lab.folder / "one")
    many = run(search_study(over=dict(reversed(OVER.items()))), lab.folder / "many", cores=3)
    xr.testing.assert_equal(one, many)
    assert winner(one) == winner(many)
    assert winner(one) != winner(run(search_study(search_seed=1), lab.folder / "one"))


def test_test_samples__never_steer(lab):
    series = np.sin(np.arange(301) ** 1.3)
    found = []
    for name, tail in ("a", series[221:]), ("b", series[221:][::-1]):
        np.savetxt(lab.folder / f"{name}.txt", [*series[:221], *tail])
        task = {"kind": "file", "path": lab.folder / f"{name}.txt"}
        found.append(run(search_study(task), lab.folder / name))
    xr.testing.assert_equal(*map(trials, found))
    assert "nmse" not in trials(found[0])
    assert (found[0]["confirmed/best"].nmse != found[1]["confirmed/best"].nmse).all()


def test_each_generation_and_the_winner__get_inputs_and_seeds_of_their_own():
    course = Grids.read(search_study()).searches["best"]
    steering = [course.trials(course.first.points, number).trials[0] for number in range(3)]
    fresh = course.afresh(course.typical)
    inputs = [
        setup.scoring.data.input[:50] for setup in [t.setup for t in steering] + [*fresh.cells()]
    ]
    assert len({u.tobytes() for u in inputs}) == 5
    assert len({trial.seed for trial in steering} | set(fresh.seeds)) == 5


def test_files__give_the_winner_to_a_study_and_to_simulate(lab):
    around = {"task": "task", "winner": "best", "axes": {"input_seed": [1000, 1001]}}
    study = search_study(settings={"sweeps": {"again": around}})
    tree = run(study, lab.store.path, results=lab.results, report=True)
    folder = lab.results / "study"
    xr.testing.assert_equal(read_map(folder / "searches/best.nc"), trials(tree))
    assert trials(tree).mask.shape == (48, 6)
    page = (folder / "report.html").read_text()
    assert f"{float(tree['confirmed/best'].nmse.mean()):.3g} ±" in page

    parameters = yaml.safe_load((folder / "searches/best.yaml").read_text())["parameters"]
    assert parameters["mask"] == trials(tree).mask[trials(tree).winner_trial].values.tolist()
    plain = study | {"parameters": parameters, "searches": {}}
    plain["sweeps"] = {"again": around | {"winner": None}}
    expected = run(plain, lab.folder / "plain")["again"].to_dataset()
    xr.testing.assert_equal(read_map(folder / "confirmed/best.nc"), expected)
    xr.testing.assert_equal(tree["again"].to_dataset(), expected)

    responses = laser_rc.open_responses(study, "best", store=lab.store.path)
    u = Grids.read(plain).grid("again").cell(1).scoring.data.series.input
    np.testing.assert_array_equal(responses[1, 1], laser_rc.simulate(u, seed=1, **parameters))
    assert len(lab.stored_runs()) == 4

    assert laser_rc.figure(study, "best", store=lab.store.path).axes[0].get_xlabel() == "trials"
    assert laser_rc.figure(study, "again", store=lab.store.path).axes

    again = Grids.read(folder / "study.yaml")
    assert Outlook(again, again.work(lab.store)).summary()["files"] == 0


def test_interrupted_search__goes_on_with_nothing_simulated_twice(lab, monkeypatch, simulated):
    study = search_study(over=OVER | {"detector": ["instant", "photodiode"]})
    whole = trials(run(study, lab.folder / "whole"))
    expected, write, written = sorted(simulated), batch_task.write_scores, []
    simulated.clear()

    def write_and_stop(*arguments):
        written.append(write(*arguments))
        if len(written) == 5:
            raise KeyboardInterrupt

    monkeypatch.setattr(batch_task, "write_scores", write_and_stop)
    with pytest.raises(KeyboardInterrupt):
        run(study, lab.store.path)
    grids = Grids.read(study)
    counts = Outlook(grids, grids.work(lab.store)).summary()
    assert (counts["done"], counts["total"]) == (16, 48 + 4)
    with pytest.raises(InputError, match="search best is not finished"):
        laser_rc.open_responses(study, "best", store=lab.store.path)

    xr.testing.assert_identical(trials(run(study, lab.store.path)), whole)
    assert sorted(set(simulated)) == expected
    assert len(simulated) - len(expected) < 8  # at most the batch that was in flight


def test_more_runs__go_further_along_the_same_path(lab, simulated):
    short = trials(run(search_study(), lab.store.path))
    simulated.clear()
    longer = trials(run(search_study(runs=64), lab.store.path))
    xr.testing.assert_equal(short.isel(trial=slice(40)), longer.isel(trial=slice(40)))
    assert 3 * 8 <= len(simulated) <= 3 * 8 + 4


def test_damaged_generation__is_made_again(lab, simulated):
    whole = trials(run(search_study(), lab.store.path))
    simulated.clear()
    next(lab.store.searches.glob("*/2.npz")).write_bytes(b"PK")
    assert_same_path(trials(run(search_study(), lab.store.path)), whole)
    assert len(simulated) == 8


def test_generation__reads_only_its_own_scores(lab, monkeypatch):
    opened, read = [], scores.ScoreFile
    monkeypatch.setattr(scores, "ScoreFile", lambda path: opened.append(path) or read(path))
    run(search_study(runs=160), lab.store.path)
    assert len(opened) < 2 * 20
    assert count_scores(lab.store) == 4 + 2  # the winner's, and the linear filter's
    assert {path.suffix for path in lab.store.searches.glob("*/*")} == {".npz"}


def test_points_that_cannot_run__are_drawn_again(lab):
    over = {"engine": ["fast", "rate-equations"], "seeding": ["first-photon", "every-photon"]}
    study = search_study(over=over | {"beta": {"low": 1e-12, "high": 0.01, "scale": "log"}})
    found = trials(run(study, lab.store.path))
    assert found.validation_nmse.notnull().all()
    assert not ((found.engine == "rate-equations") & (found.seeding == "first-photon")).any()
    assert found.beta.min() > 1e-9
    history = Grids.read(study).after_searches(lab.store).histories["best"]
    assert history.rounds[0].refused > 0
    assert history.rounds[0].reason


def test_runs_that_fail__count_as_the_worst_unless_all_do(lab, monkeypatch):
    sound = EchoStateNetwork.start

    def start(batch, extents):
        if any(network.spectral_radius > 1 for network in batch):
            raise InputError("it diverged")
        return sound(batch, extents)

    def study(low):
        over = {"spectral_radius": {"low": low, "high": 1.5}}
        return search_study(settings={"parameters": {"model": "esn", "nodes": 4}}, over=over)

    monkeypatch.setattr(EchoStateNetwork, "start", start)
    tree = run(study(0), lab.store.path)
    failed = trials(tree).validation_nmse.isnull()
    assert failed.any()
    assert (failed == (trials(tree).spectral_radius > 1)).all()
    assert winner(tree)["spectral_radius"] <= 1
    with pytest.raises(InputError, match="every run of the first generation failed: it diverged"):
        run(study(1.1), lab.store.path)


def test_prune__keeps_a_search_and_its_winner(lab):
    run(search_study(), lab.store.path)
    kept = {*lab.cubes(), *(path.parent for path in generation_files(lab.store))}
    run(search_study(search_seed=1), lab.store.path)
    unused = find_unused([Grids.read(search_study())], lab.store)
    assert set(unused) == {*lab.cubes(), *lab.store.searches.iterdir()} - kept
    assert len(unused) == len(kept) == 2


@pytest.mark.parametrize(
    ("search", "message"),
    [
        ({"over": {"etta": [0, 0.1]}}, "unknown parameter 'etta'; did you mean 'eta'"),
        ({"over": {"eta": {"low": 0, "high": 1}}}, "over: eta: high: must be less than 1"),
        ({"over": {"eta": {"low": 0.2, "high": 0.2}}}, "low must be below high"),
        ({"over": {"eta": {"low": 0}}}, "over.eta: high: this key is missing"),
        ({"over": {"eta": {"low": 0, "high": 0.5, "scale": "log"}}}, "needs a low above 0"),
        ({"over": {"eta": {"low": 0, "high": 0.5, "step": 0}}}, "step must be"),
        ({"over": {"nodes": {"low": 1.5, "high": 4}}}, "nodes: low: .*integer"),
        ({"over": {"eta": 0.1}}, "a fixed value goes under `parameters:`"),
        ({"over": {"eta": [0.1, 0.1]}}, "given twice"),
        ({"over": {"detector": {"low": "instant", "high": "integrate"}}}, "list its values"),
        ({"over": {"seed": [0, 1]}}, "use mask_seed or search_seed"),
        ({"over": {"leak_rate": [0.5, 1]}}, "model counting has no such parameter"),
        ({"over": {"time_step": [1e-13, 2e-13]}}, "needs `engine: recurrence`"),
        ({"over": {"beta": [1e-12, 1e-13]}}, "past the limit.*none of 80 points"),
        ({"parameters": {"eta": 0.1}}, "`over:` replaces it"),
        ({"parameters": {"nodes": 5000}}, "numbers is past the limit"),
        ({"minimise": "nmse"}, "only validation samples may steer"),
        ({"measure": "consistency"}, "add `minimise:` or `maximise:`"),
        ({"measure": "error_rate"}, "searches.best: measure error_rate needs a task"),
        ({"population": 32}, "raise runs, or lower population"),
    ],
)
def test_bad_search__is_refused_before_any_work(search, message):
    with pytest.raises(InputError, match=message):
        Grids.read(search_study(**search))


def test_searchs_readout__goes_with_its_winner(lab):
    around = {"task": "task", "winner": "best", "axes": {"input_seed": [1000, 1001]}}
    readout = {"efficiency": 0.05, "adc_bits": 4}
    study = search_study(settings={"sweeps": {"again": around}}, readout=readout)
    tree = run(study, lab.store.path, results=lab.results, report=True)
    np.testing.assert_array_equal(tree["again"].nmse, tree["confirmed/best"].nmse)
    written = yaml.safe_load((lab.results / "study/searches/best.yaml").read_text())
    assert written["readout"] == readout


@pytest.mark.parametrize(
    ("over", "words"),
    [
        ({"bandwidth": {"low": 1e9, "high": 2e9}}, "option of `readout:`"),
        ({"mask_seed": {"low": 0, "high": 2**32}}, "a billion whole numbers apart"),
    ],
)
def test_what_cannot_be_searched__is_refused_with_the_reason(over, words):
    with pytest.raises(InputError, match=words):
        Grids.read(search_study(over=over))


def test_log_scale__may_have_one_step():
    over = {"p_dc": {"low": 1e-20, "high": 1, "step": 1, "scale": "log"}}
    assert Grids.read(search_study(over=over)).searches["best"].space.grains().tolist() == [1]
