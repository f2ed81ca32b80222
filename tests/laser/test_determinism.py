import hashlib
import os
import platform
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from llvmlite.binding import get_host_cpu_features

from laser_rc import simulate
from laser_rc.kernels import pool

ROOT = Path(__file__).parents[2]
U = np.arange(40) % 7 / 7 - 0.5
BRIGHT_AND_DIM = {"p_dc": [1, 2.5], "eta": [0, 0.2], "seeding": ["first-photon", "every-photon"]}
FIELD = {
    "model": "coherent",
    "alpha": 3,
    "feedback_rate": 2e9,
    "feedback_phase": 1,
    "drive": "phase",
}
FIELD |= {"injection_rate": 2e10, "injection_photons": 50, "detector": "photodiode", "p_dc": [1, 2]}
AVX2 = "+avx,+avx2,+fma,+bmi,+bmi2,+sse4.2,+popcnt"
ON_LANES = ("fast", "coherent", "rate-equations")


def fingerprint(engine):
    options = {"detector": ["instant", "integrate"], "node_spacing": 6e-11, "delay": 5e-10}
    options |= BRIGHT_AND_DIM
    if engine == "coherent":
        engine, options = "fast", FIELD
    if engine == "rate-equations":
        options["seeding"] = ["every-photon"] * 2
    responses = simulate(U, engine=engine, nodes=8, **options)
    return hashlib.sha256(responses.values.tobytes()).hexdigest()[:16]


FINGERPRINTS = {
    "coherent": "0c93435676ca1c67",
    "fast": "2eba0fd6ce674407",
    "rate-equations": "5a09ec6608cf97e1",
    "exact": "0835e9e9d7a4d6ad",
    "recurrence": "57bccc78f9804e9d",
}


@pytest.mark.parametrize("engine", FINGERPRINTS)
def test_responses__do_not_change_unnoticed(engine):
    assert fingerprint(engine) == FINGERPRINTS[engine], (
        "Stores hold the old responses under the same keys. If `make soak` passes, they mean the "
        "same: put the new fingerprint here, and say in CHANGELOG.md that the bits change."
    )


@pytest.mark.skipif(platform.machine() != "x86_64", reason="these are x86-64 targets")
@pytest.mark.parametrize(("name", "features"), [("haswell", AVX2), ("x86-64", "")])
@pytest.mark.slow
def test_fast__gives_the_same_bits_on_older_processors(name, features):
    if features and not get_host_cpu_features()["avx2"]:
        pytest.skip("this processor has no AVX2")
    script = f"from {__name__} import *; print(*map(fingerprint, ON_LANES))"
    environment = os.environ | {"NUMBA_CPU_NAME": name, "NUMBA_CPU_FEATURES": features}
    found = subprocess.check_output([sys.executable, "-c", script], env=environment, cwd=ROOT)
    assert found.decode().strip() == " ".join(map(fingerprint, ON_LANES))


@pytest.mark.parametrize("detector", ["instant", "integrate"])
def test_run__has_the_same_bits_alone_in_any_batch_and_on_any_cores(detector):
    grid = simulate(U, detector=detector, seed=range(9), threads=2, **BRIGHT_AND_DIM)
    one_core = simulate(U, detector=detector, threads=1, **BRIGHT_AND_DIM, seed=range(8, -1, -1))
    assert grid.equals(one_core.sortby("seed").transpose(*grid.dims))
    for index in np.random.default_rng(0).integers(grid.shape[:-2], size=(10, 4)):
        run = grid[tuple(index)]
        alone = simulate(U, detector=detector, **{d: run[d].item() for d in grid.dims[:-2]})
        np.testing.assert_array_equal(alone, run)


def test_responses__do_not_depend_on_the_size_of_a_block(monkeypatch):
    whole = simulate(U, p_dc=1)
    monkeypatch.setattr(pool, "_STEPS_PER_CALL", 777)
    np.testing.assert_array_equal(simulate(U, p_dc=1), whole)


@pytest.mark.parametrize("detector", ["instant", "photodiode"])
@pytest.mark.parametrize("beta", [0.01, 1])
def test_scattered_runs__have_their_own_bits_while_they_take_turns_in_the_lanes(detector, beta):
    rng = np.random.default_rng(0)
    points = [
        {
            "eta": rng.choice([0, 0.1, 0.6]),
            "p_dc": rng.uniform(0.5, 3),
            "nodes": int(rng.integers(1, 20)),
            "node_spacing": rng.uniform(5e-12, 2e-10),
            "delay": rng.uniform(2e-11, 2e-9),
            "seeding": str(rng.choice(["first-photon", "every-photon"])),
        }
        for _ in range(100)
    ]
    together = simulate(U, points=points, detector=detector, beta=beta, threads=1).values
    for point, found in zip(points, together, strict=True):
        alone = simulate(U, detector=detector, beta=beta, **point)
        np.testing.assert_array_equal(found[:, : point["nodes"]], alone)
