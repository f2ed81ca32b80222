"""The laser as a `Reservoir`: its parameters, its identity, and runs that are continued."""

import subprocess
import sys

import numpy as np
import pytest

from laser_rc.arrays import Extent
from laser_rc.models.counting import Laser
from laser_rc.validation import InputError, validated

ENGINES = ["fast", "rate-equations", "exact", "recurrence"]
U = np.sin(np.outer(np.arange(30.0), [1, 2.3])) / 2


def respond(lasers, u, cuts=()):
    """Responses (run, sample, node), made in pieces and into the columns of a wider array."""
    state = Laser.start(lasers, [Extent.of(u)] * len(lasers))
    wide = np.full((len(lasers), len(u), lasers[0].nodes + 1), np.nan, np.float32)
    for piece, target in zip(np.split(u, cuts), np.split(wide, cuts, axis=1), strict=True):
        for _ in Laser.advance(state, [piece] * len(lasers), list(target[..., :-1])):
            pass
    assert np.isnan(wide[..., -1]).all()
    return wide[..., :-1]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("detector", [{}, {"bandwidth": 3e9, "efficiency": 0.5}])
def test_pieces__give_the_bits_of_the_whole(engine, detector):
    options = {"nodes": 3, "node_spacing": 3e-11, "delay_ratio": 1.37, "beta": 0.1, "p_dc": 1}
    lasers = [Laser(engine=engine, seed=seed, **options, **detector) for seed in range(35)]
    whole = respond(lasers, U)
    np.testing.assert_array_equal(respond(lasers, U, [0, 1, 2, 2, 19]), whole)
    np.testing.assert_array_equal(respond(lasers[-1:], U)[0], whole[-1])


@pytest.mark.parametrize(("engine", "error"), [("rate-equations", 0.01), ("exact", 0.04)])
def test_channels__add_up_in_the_pump(engine, error):
    mask, u = np.array([[1, -0.5, 0.25], [0, 1, -1]]), np.array([[0.2, 0.5], [-0.4, 0.1]])
    options = {"eta": 0, "beta": 1, "node_spacing": 5e-8, "detector": "integrate"}
    laser = Laser(engine=engine, mask=mask.tolist(), p_dc=3, amplitude=4, gamma=0.5, **options)
    np.testing.assert_allclose(respond([laser], u)[0], (3 + 2 * u @ mask) * 5000, rtol=error)


def test_channels__have_their_own_masks_and_count_in_the_clipped_share():
    laser = Laser(nodes=4000, p_dc=1)
    masks = laser.mask_values(3)
    np.testing.assert_array_equal(masks[:1], laser.mask_values())
    assert np.abs(np.corrcoef(masks) - np.eye(3)).max() < 4 / np.sqrt(4000)
    clipped = np.mean(1 + 5 * 0.81 * U @ masks[:2] < 0)
    assert laser.diagnostics(U) == {"clipped_share": pytest.approx(clipped)}


@pytest.mark.parametrize(
    ("given", "times"),
    [
        ({}, (4e-9, 4e-10, 1)),
        ({"delay_ratio": 2}, (4e-9, 2e-10, 2)),
        ({"delay_ratio": 2, "delay": 1e-9}, (1e-9, 5e-11, 2)),
        ({"delay_ratio": 1.3, "node_spacing": 1e-10}, (1.3e-9, 1e-10, 1.3)),
        ({"delay": 3e-9, "node_spacing": 1e-10}, (3e-9, 1e-10, 3)),
        ({"delay_ratio": 3, "engine": "rate-equations"}, (4e-9, 1.33333333333e-10, 3)),
    ],
)
def test_times__follow_from_each_other_and_survive_a_round_trip(given, times):
    laser = Laser(nodes=10, **given)
    assert (laser.delay, laser.node_spacing, laser.delay_ratio) == times
    assert dict(Laser(**dict(laser))) == dict(laser)


@pytest.mark.parametrize(
    ("given", "changed"),
    [
        ({"seeding": "first-photon", "time_step": 1e-13, "delay_ratio": 1, "seed": 4}, {}),
        ({"engine": "rate-equations", "mask_seed": 1}, {"engine": "rate-equations"}),
        ({"seeding": "every-photon", "eta": 0}, {"seeding": "every-photon", "eta": 0.0}),
        ({"mask": [[1] * 64]}, {"mask": (1.0,) * 64}),
    ],
)
def test_identity__is_what_released_keys_were_made_of(given, changed):
    expected = {"delay": 4e-9, "node_spacing": 6.25e-11} | changed
    assert str(sorted(Laser(**given).identity().items())) == str(sorted(expected.items()))


def test_replicates__share_their_mask():
    assert Laser().seeds(5, 1) == {"seed": 5 + 2**32, "mask_seed": 5}
    assert Laser(mask_seed=2).seeds(5) == {"seed": 5, "mask_seed": 2}
    assert Laser(mask=[1], mask_seed=2).seeds(5) == {"seed": 5, "mask_seed": None}


def test_unused__names_what_would_be_ignored():
    assert set(Laser(mask=[1]).unused()) == {"time_step", "mask_seed"}
    assert not Laser(engine="recurrence").unused()


def test_engines_beside_the_rate_equations__take_every_photon():
    axis = {"engine": ["fast", "rate-equations"]}
    assert Laser.comparable({"engine": "fast"}, axis)["seeding"] == "every-photon"
    for values, varied in [
        ({"engine": "rate-equations"}, axis),
        ({"engine": "fast", "seeding": "first-photon"}, axis),
        ({"engine": "fast"}, {"engine": ["fast", "exact"]}),
    ]:
        assert Laser.comparable(values, varied) == values


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"delay": 1e-9, "node_spacing": 1e-10, "delay_ratio": 1}, "leave out delay_ratio"),
        ({"delay_ratio": 1e12}, "node_spacing would be"),
        ({"engine": "rate-equations", "seeding": "first-photon"}, "give seeding: every-photon"),
        ({"efficiency": 0.5}, "only before a bandwidth"),
        ({"mask": [1, 2, 3], "nodes": 64}, "mask has 3 values but nodes is 64"),
        ({"mask": [[1, 2], [3]]}, "mask has 1 values but nodes is 2"),
        ({"mask": [[1, 2], 3]}, "one list for each channel"),
        ({"mask": [1, 2]}, "mask is for 1 channel but the input has 2"),
    ],
)
def test_laser__names_what_it_refuses(given, words):
    with pytest.raises(InputError, match=words):
        validated(Laser, given).layout(Extent.of(U))


def test_planning__does_not_import_numba():
    script = (
        "import sys; from laser_rc.models.counting import Laser; from laser_rc.arrays import Extent"
        "\nLaser().layout(Extent(9, 1, 1)); assert 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
