import re
import shlex
import shutil

import numpy as np
import pytest

from tests.lab import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.M | re.S
    )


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


@pytest.mark.parametrize("study", blocks("studies.md", "yaml"), ids=lambda text: text.split()[-1])
def test_study__runs_as_written(lab, study):
    shutil.copy(ROOT / "config/examples/trace.csv", lab.folder)
    for found in lab.compute(study).values():
        assert np.isfinite(found[found.attrs["measure"]]).all()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links__lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.M)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]
