import numpy as np
import pytest
from sklearn.linear_model import RidgeClassifier, RidgeClassifierCV
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.preprocessing import StandardScaler

import laser_rc
from laser_rc.readout.classes import classify
from laser_rc.readout.ridge import PENALTIES
from laser_rc.study.grids import Grids
from laser_rc.validation import InputError
from tests.tasks.running import one_map

NETWORK = {"model": "esn", "nodes": 24}


def tones(count=90, seed=0):
    """Three pitches, at any phase and length, sorted by class as data sets often are."""
    rng, numbers = np.random.default_rng(seed), np.arange(count) * 3 // count
    sequences = [
        np.sin(np.arange(rng.integers(9, 16))[:, None] * (0.5 + number) + rng.uniform(0, 7, 2))
        for number in numbers
    ]
    labels = np.array(["low", "middle", "top"])[numbers]
    return {"kind": "sequences", "sequences": sequences, "labels": labels}


def corners(count):
    """Each class stays near its own corner, so that any readout can tell them apart."""
    task = tones(count, seed=count)
    places = np.array([[0, 0], [20, 0], [0, 20]])[np.arange(count) * 3 // count]
    return task | {"sequences": list(map(np.add, task["sequences"], places))}


def test_wrong_labels__are_counted_in_the_confusion_matrix(tmp_path):
    test = corners(30)
    test["labels"][:4] = "top"
    task = corners(90) | {"test_sequences": test["sequences"], "test_labels": test["labels"]}
    found = one_map(tmp_path, task, NETWORK, baselines=["linear", "esn"]).squeeze()
    assert found.confusion.values.tolist() == [[6, 0, 0], [0, 10, 0], [4, 0, 10]]
    assert found.confusion.sel(label="top", guess="low") == 4
    assert found.accuracy == found.esn_accuracy == 26 / 30
    assert (found.validation_accuracy, found.commonest_accuracy) == (1, 6 / 30)


def test_shuffled_labels__score_at_chance(tmp_path):
    task = tones(1500) | {"test_share": 0.8}
    assert one_map(tmp_path, task, NETWORK).accuracy > 0.95
    np.random.default_rng(0).shuffle(task["labels"])
    found = one_map(tmp_path, task, NETWORK)
    assert abs(found.accuracy - 1 / 3) < 3 * np.sqrt(2 / 9 / 1200)
    assert found.validation_r2 < 0.05


@pytest.mark.parametrize("parameters", [{"eta": 0.9, "nodes": 4}, NETWORK, {"model": "taps"}])
def test_sequence__leaves_no_state_for_the_next(tmp_path, parameters):
    def responses(first):
        sequences = [first, *[[0.5, -0.5, 0.1]] * 5]
        task = {"sequences": sequences, "labels": [0, 1] * 3, "normalise": False, "warmup": 0}
        task |= {"kind": "sequences", "test_sequences": [[0.1]], "test_labels": [0]}
        study = {"tasks": {"t": task}, "sweeps": {"s": {"task": "t"}}, "parameters": parameters}
        study |= {"seeds": 1, "baselines": []}
        laser_rc.run(study, results=tmp_path, progress=False)
        edges = Grids.read(study).grid("s").cell(0).scoring.data.episodes.edges
        whole = laser_rc.open_responses(study, "s", results=tmp_path).values[0]
        return sorted(np.split(whole, edges[1:-1]), key=len)

    one, other = responses([0.5, 0.5]), responses([-0.4, 0.1])
    assert (one.pop(1) != other.pop(1)).any()
    np.testing.assert_array_equal(np.concatenate(one), np.concatenate(other))
    is_noisy = "model" not in parameters
    assert (one[1] != one[2]).any() == is_noisy


@pytest.mark.parametrize("pooling", ["mean", "last"])
def test_pooling__takes_the_samples_of_a_sequence_alone(tmp_path, pooling):
    """Only that summary gives the label exactly."""
    rng, labels = np.random.default_rng(0), np.arange(40) % 2
    sequences = [[*rng.normal(0, 9, rng.integers(1, 6)), sign] for sign in 2 * labels - 1]
    if pooling == "mean":
        sequences = [s - np.mean(s) + s[-1] for s in map(np.array, sequences)]
    task = {"kind": "sequences", "sequences": sequences, "labels": labels, "pooling": pooling}
    found = one_map(tmp_path, task, {"model": "taps", "nodes": 1})
    assert found.validation_r2 == pytest.approx(1)


def test_split__takes_whole_sequences_of_each_class_and_scales_by_training():
    def data(**options):
        study = {"tasks": {"t": tones() | options}, "sweeps": {"s": {"task": "t"}}}
        return Grids.read(study).grid("s").cell(0).scoring.data

    found = data(test_share=0.2)
    edges, train, _ = found.episodes
    assert np.bincount(found.series.target[list(edges[train:-1])].astype(int)).tolist() == [6] * 3
    np.testing.assert_array_equal(np.abs(found.input[: edges[train]]).max(axis=0), [0.5, 0.5])
    assert found.input_key != data(test_share=0.2, split_seed=1).input_key


@pytest.mark.parametrize("nodes", [5, 60])
def test_classifier__is_scikit_learns(nodes):
    rng = np.random.default_rng(nodes)
    numbers = rng.integers(3, size=240)
    x = rng.normal(size=(240, nodes)) + numbers[:, None] * rng.normal(0, 0.5, nodes) + 100
    x[:, 0] = 0.1
    found = classify(x[:40], numbers[:40], x[40:], None)
    scaled = StandardScaler().fit(x[:40]).transform(x)
    theirs = RidgeClassifierCV(PENALTIES).fit(scaled[:40], numbers[:40])
    assert found.ridge == theirs.alpha_
    np.testing.assert_array_equal(found.guesses, theirs.predict(scaled[40:]))
    left_out = cross_val_score(
        RidgeClassifier(found.ridge), scaled[:40], numbers[:40], cv=LeaveOneOut()
    )
    assert found.validation_accuracy == left_out.mean()


def as_file(tmp_path, rows):
    np.savetxt(tmp_path / "takes.csv", rows, delimiter=",", header="take,who,x,y", comments="")
    columns = {"column": ["x", "y"], "sequence_column": "take", "label_column": "who"}
    return {"kind": "sequence-file", "path": tmp_path / "takes.csv", **columns}


def test_table_of_sequences__scores_as_its_arrays_do(tmp_path):
    task = tones() | {"labels": np.arange(90) // 30}
    rows = [[i % 30, i // 30, *row] for i, rows in enumerate(task["sequences"]) for row in rows]
    assert one_map(tmp_path, as_file(tmp_path, rows)).equals(one_map(tmp_path, task))
    with pytest.raises(InputError, match=r"sequence 0 comes again at row \d+; sort"):
        one_map(tmp_path, as_file(tmp_path, np.roll(rows, -2, axis=0)))
    rows[2][1] = 1
    with pytest.raises(InputError, match="label changes within a sequence, at row 4"):
        one_map(tmp_path, as_file(tmp_path, rows))


@pytest.mark.parametrize(
    ("change", "sweep", "words"),
    [
        ({"labels": [0, 1]}, {}, "90 sequences but 2 labels"),
        ({"labels": [0] * 90}, {}, "of 1 classes"),
        ({"labels": np.eye(90)}, {}, "one-hot"),
        ({"labels": [None, *[0] * 89]}, {}, "a label is missing"),
        ({"sequences": [[1, 2], []]}, {}, "sequence at index 1: give shape"),
        ({"sequences": [[1, 2], [[1, 2]]] * 45}, {}, "1 to 2 channels"),
        ({"sequences": [[1, 1]] * 90}, {}, "channel 1 is constant"),
        ({"test_labels": [0]}, {}, "0 test_sequences but 1 test_labels"),
        ({"test_sequences": [[[0, 1]]], "test_labels": ["low"], "split_seed": 0}, {}, "remove"),
        ({"test_share": 0.001}, {}, "and 0 to test"),
        ({"train": 50}, {}, "`train` counts samples"),
        ({"input_seed": 1}, {}, "has no seed"),
        ({}, {"measure": "consistency"}, "sequences take `accuracy`"),
        ({}, {"measure": "nmse"}, "sequences take `accuracy`"),
        ({}, {"measure": "memory_capacity"}, "sequences take `accuracy`"),
    ],
)
def test_sequences__that_cannot_be_scored_are_refused(tmp_path, change, sweep, words):
    with pytest.raises(InputError, match=words):
        one_map(tmp_path, tones() | change, **sweep)
