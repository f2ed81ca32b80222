import numpy as np
import pytest
import xarray as xr

from laser_rc.study.claims import check_claim
from laser_rc.study.views import Claim, Tolerances

FALLING, FLAT, VALLEY = [4, 3, 2, 1, 0.5], [1, 1.02, 1, 0.98, 1], [3, 2, 1, 2, 3]
TIGHT, WIDE = [0.99, 1, 1.01], [0.5, 1, 1.5]


def made_up(curves, by_seed):
    values = np.multiply.outer(np.atleast_2d(curves), by_seed)
    coordinates = {"y": range(len(values)), "x": range(5), "seed": range(len(by_seed))}
    variable = (list(coordinates), values, {"long_name": "NMSE"})
    return xr.Dataset({"nmse": variable}, coordinates, {"measure": "nmse"})


def verdict(curves, by_seed=TIGHT, **claim):
    maps = {"a": made_up(curves, by_seed), "b": made_up(FLAT, by_seed)}
    return check_claim(Claim(figure=1, text="", sweep="a", **claim), maps, Tolerances())


@pytest.mark.parametrize(
    ("claim", "true_of", "false_of"),
    [
        ({"kind": "value", "paper": 3.3, "where": {"x": 1}}, FALLING, VALLEY),
        (
            {"kind": "value", "paper": 0.5, "where": {"x": 2}, "relative_to": {"x": 0}},
            FALLING,
            FLAT,
        ),
        ({"kind": "below", "paper": 2.5, "where": {"x": {"min": 2}}}, FALLING, VALLEY),
        ({"kind": "above", "paper": 0.9}, VALLEY, FALLING),
        ({"kind": "falls", "along": "x"}, FALLING, FLAT),
        ({"kind": "falls", "along": "x"}, [FALLING, FALLING], [FALLING, VALLEY]),
        ({"kind": "rises", "along": "x", "where": {"x": [4, 2]}}, VALLEY, FALLING),
        ({"kind": "plateau", "along": "x"}, FLAT, VALLEY),
        ({"kind": "plateau", "along": "x"}, [FLAT, FLAT], [FLAT, FALLING]),
        ({"kind": "minimum", "along": "x", "paper": 2}, VALLEY, FALLING),
        ({"kind": "ordering", "where": {"x": 4}, "lower_than": {"sweep": "b"}}, FALLING, VALLEY),
    ],
)
def test_claim__is_reproduced_where_true_and_not_where_false(claim, true_of, false_of):
    assert verdict(true_of, **claim).verdict == "reproduced"
    assert verdict(false_of, **claim).verdict == "not reproduced"


@pytest.mark.parametrize(("curve", "by_seed"), [(FLAT, WIDE), (FLAT, [1]), ([np.nan] * 5, TIGHT)])
def test_claim__is_inconclusive_with_wide_spread_one_seed_or_no_value(curve, by_seed):
    assert verdict(curve, by_seed, kind="value", paper=1).verdict == "inconclusive"


@pytest.mark.parametrize(("kind", "order"), [("falls", 1), ("rises", -1)])
@pytest.mark.parametrize(
    ("curve", "expected"),
    [
        ([4, 2, 1, 1, 1], "reproduced"),
        ([4, 2, 1, 1.005, 1.005], "reproduced"),
        ([4, 1, 1.1, 1.2, 1.3], "not reproduced"),
        ([4, 1, 3, 2, 0.5], "not reproduced"),
        ([4, 5, 3, 2, 1], "not reproduced"),
        ([4, 3, np.nan, 2, 1], "inconclusive"),
    ],
)
def test_trend__is_judged_on_the_whole_curve(kind, order, curve, expected):
    assert verdict(curve[::order], kind=kind, along="x").verdict == expected


def test_turn__is_named_with_its_size_and_place():
    found = verdict([FALLING, [4, 1, 1.5, 2, 1.5]], kind="falls", along="x")
    assert found.remark == "turns back by 50.0% ± 1.2% from x = 1 to 3 at y = 1"


def trend_verdicts(curve, noise, seeds, count=100):
    random, claim = np.random.default_rng(0), {"kind": "falls", "along": "x"}
    found = made_up(curve, np.ones(seeds))
    found.nmse.attrs["scale"] = "log"
    claim = Claim(figure=1, text="", sweep="a", **claim)
    for _ in range(count):
        values = found.nmse.values * (1 + noise * random.standard_normal(found.nmse.shape))
        yield check_claim(claim, {"a": found.copy(data={"nmse": values})}, Tolerances()).verdict


def test_noise__seldom_passes_for_a_turn_or_hides_one():
    """At the 2.5% that each is allowed, 8 of 100 would be 3.5 standard errors too many."""
    assert list(trend_verdicts([4, 1, 1, 1, 1], 0.2, 8)).count("not reproduced") < 8
    assert list(trend_verdicts([4, 1, 1, 1, 1.1], 0.2, 8)).count("reproduced") < 8
    assert set(trend_verdicts([4, 1, 1, 1, 1.1], 0.03, 28, count=10)) == {"not reproduced"}


def test_spread__is_students_95_percent_interval():
    found = verdict(FLAT, WIDE, kind="value", paper=1)
    assert (found.ours, found.spread) == pytest.approx((1, 4.3027 * 0.5 / np.sqrt(3)), rel=1e-4)


@pytest.mark.parametrize(("wanted", "mean"), [([True, False], 2), ([False], 3), (True, 1)])
def test_where__takes_truth_values_as_values(wanted, mean):
    found = made_up([[1] * 5, [3] * 5], [1, 1]).assign_coords(y=[True, False])
    claim = Claim(figure=1, text="", sweep="a", kind="value", paper=1, where={"y": wanted})
    assert check_claim(claim, {"a": found}, Tolerances()).ours == mean
