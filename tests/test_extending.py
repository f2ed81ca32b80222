"""A new model, task and measure: one file and one line each, in a copy of the package."""

import os
import shutil
import subprocess
import sys

import numpy as np

from tests.lab import ROOT, SHORT

TOYS = ROOT / "tests/toys"


def test_toys__work_through_to_the_report(lab):
    package = lab.folder / "copy/laser_rc"
    shutil.copytree(ROOT / "src/laser_rc", package)
    for folder, name in ("models", "Powers"), ("tasks", "Cubic"), ("measures", "Peak"):
        shutil.copy(TOYS / f"{name.lower()}.py", package / folder)
        listing = package / folder / "__init__.py"
        line = f'        "{name.lower()}:{name}",\n'
        listing.write_text(listing.read_text().replace("__name__,\n", f"__name__,\n{line}", 1))
    lab.write(
        {
            "baselines": ["linear"],
            "parameters": {"model": "powers"},
            "tasks": {"toy": SHORT | {"kind": "cubic", "reach": 2}},
            "sweeps": {
                "fit": {"task": "toy", "axes": {"nodes": [2, 3]}, "confirm": 2},
                "peak": {"task": "toy", "measure": "peak", "axes": {"gain": [1, 5], "nodes": [3]}},
            },
        }
    )
    script = "import laser_rc; laser_rc.run('study.yaml', report=True)"
    environment = os.environ | {"PYTHONPATH": str(package.parent)}
    subprocess.run([sys.executable, "-c", script], cwd=lab.folder, env=environment, check=True)

    fit, peak = lab.map(sweep="fit"), lab.map(sweep="peak")
    assert (fit.nmse.sel(nodes=3) < 1e-10).all()
    assert (fit.nmse.sel(nodes=2) > 0.05).all()
    assert (fit.linear_nmse > 0.05).all()
    np.testing.assert_array_equal(peak.peak.sel(nodes=3, seed=0), [8, 40])
    np.testing.assert_array_equal(peak.peak_by_power.sel(gain=1, nodes=3, seed=0), [2, 4, 8])
    assert "largest response" in (lab.results / "study/report.html").read_text()
