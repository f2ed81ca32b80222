import gc
import os
import signal
import threading

import numpy as np
import pytest
import xarray as xr
from threadpoolctl import threadpool_info

import laser_rc
from laser_rc.report.map_files import read_map
from laser_rc.runs import evaluate
from laser_rc.validation import InputError
from tests.lab import long_study, small_study


def run(lab, study, **options):
    return laser_rc.run(study, results=lab.results, **options)


def test_dict_of_arrays__is_the_study_in_the_file(lab, capsys):
    from_file = lab.compute(small_study({"eta": [0, 0.2], "nodes": [4, 5]}))["map"]
    tree = run(lab, small_study({"eta": np.linspace(0, 0.2, 2), "nodes": range(4, 6)}))
    xr.testing.assert_identical(tree["map"].to_dataset(), from_file)
    lab.assert_nothing_was_repeated(8)
    assert not (lab.results / "study").exists()
    assert capsys.readouterr().err == ""


def test_report__holds_the_maps_that_are_returned(lab, capsys):
    tree = run(lab, small_study(sweep={"confirm": 3}), report=True)
    assert "100%" in capsys.readouterr().err
    xr.testing.assert_identical(tree["map"].to_dataset(), lab.map())
    confirmed = read_map(lab.results / "study/confirmed/map.nc")
    xr.testing.assert_identical(tree["confirmed/map"].to_dataset(), confirmed)
    assert confirmed.seed.values.tolist() == [2, 3, 4]
    page = (lab.results / "study/report.html").read_text()
    assert f'echo state network: <span class="whole">{tree["map"].esn_nmse.max():.3g}<' in page


def process_state():
    pools = {pool["filepath"]: pool["num_threads"] for pool in threadpool_info()}
    threads = {t for t in threading.enumerate() if not t.daemon}
    handlers = [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)]
    return pools, threads, handlers, dict(os.environ), os.getcwd(), gc.get_threshold()  # noqa: PTH109


def test_interrupted_run__keeps_its_batches_and_leaves_the_process_as_it_was(lab, monkeypatch):
    def interrupt(_bar, _share):
        raise KeyboardInterrupt

    run(lab, small_study(), store=lab.folder / "imports")
    before = process_state()
    with monkeypatch.context() as patch:
        patch.setattr("laser_rc.report.progress.ProgressBar.show", interrupt)
        with pytest.raises(KeyboardInterrupt):
            run(lab, long_study(baselines=[]), cores=1)
    assert process_state() == before
    assert 0 < len(lab.stored_runs()) < 16 * 32

    assert run(lab, long_study(baselines=[]))["map"].nmse.notnull().all()
    assert process_state() == before
    lab.assert_nothing_was_repeated(16 * 32)


def test_work_that_cannot_fit_in_memory__is_refused_before_it_starts(lab, monkeypatch):
    monkeypatch.setattr(evaluate, "free_memory", lambda: 6e9)
    with pytest.raises(InputError, match="GB of memory, but 6 GB is free; lower nodes"):
        run(lab, small_study(parameters={"nodes": 10_000}))
    assert not lab.results.exists()


@pytest.mark.parametrize(
    ("study", "options", "words"),
    [
        (small_study(), {"cores": 0}, "cores: give a whole number"),
        (small_study(), {"scheduler": "nowhere"}, "neither an address nor"),
        (small_study(seeds=0), {}, "seeds: must be greater"),
        ("missing.yaml", {}, "there is no such file"),
        ({}, {}, "tasks: this key is missing"),
    ],
)
def test_run__names_what_it_refuses(lab, study, options, words):
    with pytest.raises(InputError, match=words):
        run(lab, study, **options)
