import pytest

import laser_rc
from laser_rc.report.plates import figure_of
from laser_rc.study.grids import Grids
from tests.lab import small_study

CLAIM = {"text": "", "sweep": "map", "kind": "below", "paper": 9}


@pytest.mark.parametrize(
    ("label", "sweep", "figure"),
    [
        ("fig3", "map", "fig3"),
        ("other", "map", "other"),
        (3, "other", "fig3"),
        ("Fig. 3a", "map", "fig3"),
        ("30", "map", "first"),
        ("table 3", "map", "first"),
        ("abstract", "other", "other"),
    ],
)
def test_claim__goes_to_the_figure_it_names_or_else_one_of_its_sweep(label, sweep, figure):
    panels = {"panels": [{"sweep": "map"}]}
    given = small_study(figures={"first": panels, "fig3": panels})
    given["sweeps"]["other"] = given["sweeps"]["map"]
    study = Grids.read(given | {"claims": [CLAIM | {"figure": label, "sweep": sweep}]}).study
    assert figure_of(study.claims[0], study) == figure


def test_page__opens_with_the_result_and_has_each_claim_by_its_figure(lab):
    study = small_study(task={"kind": "memory", "max_lag": 10}, baselines=["linear"])
    study["tasks"]["bits"] = study["tasks"]["task"] | {"kind": "pattern"}
    study["sweeps"]["claimed"] = {"task": "bits"}
    study["claims"] = [CLAIM | {"figure": 1, "sweep": "claimed", "text": "It is small"}]
    study["style"] = {"figure.figsize": [4, 3], "savefig.dpi": 50}
    laser_rc.run(lab.write(study), results=lab.results, report=True, progress=False)
    page = (lab.results / "study/report.html").read_text()
    opening, first, second = page.partition("<h2")[0].split("<section")
    assert "1 reproduced" in opening
    assert opening.count("does not beat the linear filter") == 2
    assert all(
        words in first for words in ('id="claimed"', "--width: 400px", "<img", "It is small")
    )
    assert 'id="map"' in second
    assert "It is small" not in second
