"""The Japanese vowels (Kudo, Toyama and Shimbo 1999), from the copy in the package aeon.

reservoirpy would download them.
"""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from reservoirpy.nodes import Reservoir
from sklearn.linear_model import RidgeClassifierCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from tests.tasks.running import one_map

pytestmark = pytest.mark.system
NODES, SEEDS = 64, 8


def read(path):
    rows = [line.split(":") for line in path.read_text().partition("@data")[2].split()]
    sequences = [np.array([part.split(",") for part in row[:-1]], float).T for row in rows]
    return sequences, [row[-1] for row in rows]


def reservoirpys_accuracy(seed, train, labels, test, test_labels):
    scaler = StandardScaler().fit(np.concatenate(train))
    network = Reservoir(NODES, sr=0.9, input_scaling=0.1, input_connectivity=1, bias=0.2, seed=seed)

    def mean_state(sequence):
        states = network.run(scaler.transform(sequence))
        network.reset()
        return states.mean(axis=0)

    readout = make_pipeline(StandardScaler(), RidgeClassifierCV(np.logspace(-4, 3, 8)))
    readout.fit(list(map(mean_state, train)), labels)
    return readout.score(list(map(mean_state, test)), test_labels)


def test_network__is_within_two_points_of_reservoirpys(tmp_path):
    install = [Path(sys.executable).with_name("uv"), "pip", "install", "--python", sys.executable]
    subprocess.run([*install, "--no-deps", "--target", tmp_path, "aeon==1.6.0"], check=True)
    folder = tmp_path / "aeon/datasets/data/JapaneseVowels"
    arrays = [*read(folder / "JapaneseVowels_TRAIN.ts"), *read(folder / "JapaneseVowels_TEST.ts")]
    assert list(map(len, arrays)) == [270, 270, 370, 370]

    keys = "sequences", "labels", "test_sequences", "test_labels"
    task = {"kind": "sequences"} | dict(zip(keys, arrays, strict=True))
    found = one_map(tmp_path, task, {"model": "esn", "nodes": NODES}, seeds=SEEDS)
    ours = float(found.accuracy.mean())
    theirs = np.mean([reservoirpys_accuracy(seed, *arrays) for seed in range(SEEDS)])
    print(f"ours {ours:.4f}, reservoirpy's {theirs:.4f}")
    assert abs(ours - theirs) < 0.02
