import json

import numpy as np

import laser_rc
from laser_rc.store.scores import score_files
from tests.lab import SHORT

OVER = {
    "eta": {"low": 0, "high": 0.8},
    "p_dc": {"low": 1.5, "high": 6, "scale": "log"},
    "mask": {"low": -1, "high": 1},
}


def search_study(task=None, settings=None, **search):
    usual = {"task": "task", "over": OVER, "runs": 48, "population": 8, "confirm": 2}
    return {
        "seeds": 2,
        "baselines": ["linear"],
        "parameters": {"nodes": 6, "delay": 3e-10},
        "tasks": {"task": SHORT | (task or {"kind": "narma"})},
        "searches": {"best": usual | search},
    } | (settings or {})


def run(study, store, **options):
    return laser_rc.run(study, store=store, progress=False, **{"cores": 1} | options)


def trials(tree):
    return tree["searches/best"].to_dataset()


def winner(tree):
    return json.loads(tree["searches/best"].attrs["winner"])


def generation_files(store):
    return {path: path.stat().st_mtime_ns for path in store.searches.glob("*/*.npz")}


def count_scores(store):
    return sum(len(file.keys) for file in score_files(store, []))


def assert_same_path(first, second):
    """Scores may differ in their last digits, as they do between processors."""
    assert first.attrs["winner"] == second.attrs["winner"]
    for name in first.attrs["searched"].split():
        np.testing.assert_array_equal(first[name], second[name])
