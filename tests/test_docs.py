import re
import shlex
import shutil
import sys

import numpy as np
import pytest

import laser_rc
from laser_rc.api import reference
from tests.lab import ROOT
from tests.pages import follow

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.M | re.S
    )


@pytest.mark.slow
def test_commands_and_python__run_as_written(lab, monkeypatch):
    monkeypatch.chdir(lab.folder)
    for line in "".join(blocks("studies.md", "sh") + blocks("results.md", "sh")).splitlines():
        lab.command(*shlex.split(line, comments=True)[1:])
    names = {}
    for block in blocks("results.md", "python") + blocks("python.md", "python"):
        exec(block, names)
    assert (lab.folder / "run.mat").exists()
    assert names["run"].shape == (4100, 16)
    assert names["search"].best_score_ > 0


@pytest.mark.parametrize(
    "study",
    blocks("studies.md", "yaml") + blocks("lasers.md", "yaml"),
    ids=lambda text: text.split()[-1],
)
def test_study__runs_as_written(lab, study):
    shutil.copy(ROOT / "config/examples/trace.csv", lab.folder)
    for found in lab.compute(study).values():
        assert np.isfinite(found[found.attrs["measure"]]).all()


def test_equations_page__runs_as_written(lab):
    (lab.folder / "two_level.py").write_text(*blocks("equations.md", "python"))
    memory = lab.compute(*blocks("equations.md", "yaml"))["memory"].memory_capacity.mean("seed")
    assert (memory.sel(fed_back=0.5) > memory.sel(fed_back=0)).all()


def test_searches__run_as_written(lab, monkeypatch):
    monkeypatch.chdir(lab.folder)
    first, *others = blocks("searches.md", "yaml")
    for study in others:
        tree = laser_rc.run(lab.write(study, "other"), progress=False)
        assert all("winner" in search.attrs for search in tree["confirmed"].values())
    lab.write(first)
    exec("".join(blocks("searches.md", "python")), names := {})
    assert names["responses"].shape == (8, 4, 800, 16)


def test_figures_page__runs_as_written(lab, monkeypatch):
    monkeypatch.chdir(lab.folder)
    composed, journal = blocks("figures.md", "yaml")
    assert lab.compute(composed)
    lab.write(journal, "journal")
    exec(*blocks("figures.md", "python"), {})
    assert 'width="243.779528pt"' in (lab.folder / "column.svg").read_text()  # 86 mm


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links__lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.M)
            assert anchor in [
                heading.lower().replace(" ", "-").replace("`", "") for heading in headings
            ]


def test_python_reference__is_current():
    assert (ROOT / "docs/api.md").read_text() == reference.page(), "make reference"


@pytest.mark.system
def test_lab_page__runs_as_written_and_its_stand_in_scores_like_the_laser(lab):
    assert "the drive begins at 1.2" in follow("lab.md", lab.folder, sys.executable)
    measured, simulated = (lab.map("lab", name).nmse for name in ("measured", "simulated"))
    assert measured.item() == pytest.approx(simulated.sel(seed=0).item(), rel=0.15)
