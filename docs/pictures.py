"""Draw the pictures of the tutorial and of the lab's page again: `make pictures`."""

import itertools
import shutil
import sys
import tempfile
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.figure import Figure

import laser_rc
from laser_rc.readout.ridge import RidgeReadout
from laser_rc.report.plots.alignments import draw_alignment
from laser_rc.report.plots.labels import STYLE
from laser_rc.study.grids import Grids
from laser_rc.tasks import make_series
from tests.pages import DOCS, follow

IMAGES = DOCS / "images"
MASK = np.array([0.9, -0.6, 0.3, 1.0, -1.0, -0.2, 0.7, -0.8])
SPACING = 0.125  # ns
FINE = 10
FROM_THE_TUTORIAL = {
    "first.png": "first/figures/size.png",
    "light.png": "mine/figures/light.png",
    "memory.png": "mine/figures/memory.png",
    "search.png": "tune/figures/best.png",
}


def draw_loop(axes):
    def box(x, text):
        style = {"boxstyle": "round,pad=0.5", "facecolor": "0.95", "edgecolor": "0.3"}
        return axes.text(x, 0, text, ha="center", va="center", bbox=style)

    names = "input $u$", "× mask", "laser", "detector", "weighted sum", "output"
    boxes = [box(x, name) for x, name in enumerate(names)]
    for x, (start, end) in enumerate(itertools.pairwise(boxes)):
        arrow = {
            "arrowstyle": "->",
            "patchA": start.get_bbox_patch(),
            "patchB": end.get_bbox_patch(),
        }
        axes.annotate("", (x + 1, 0), (x, 0), arrowprops=arrow, zorder=4)
    loop = {"arrowstyle": "->", "connectionstyle": "arc3,rad=1.1", "color": "C3"}
    axes.annotate("", (1.84, 0.3), (2.16, 0.3), arrowprops=loop)
    axes.text(2.24, 0.75, r"a share $\eta$ of the light returns after the delay $\tau$", color="C3")
    axes.text(4, -0.75, "only this is trained", ha="center", color="C0")
    axes.set(xlim=(-0.4, 5.4), ylim=(-0.9, 1.1))
    axes.axis("off")


def draw_idea():
    """Five samples on their way through a simulated laser of eight nodes."""
    u, nodes = np.array([0.2, 0.45, -0.15, -0.45, 0.3]), len(MASK)
    fine = {"mask": np.repeat(MASK, FINE), "node_spacing": SPACING * 1e-9 / FINE}
    light = laser_rc.simulate(np.r_[np.zeros(10), u], eta=0.3, **fine).values[10:].ravel()
    times, edges = np.arange(1, len(light) + 1) * SPACING / FINE, np.arange(41) * SPACING

    figure = Figure(figsize=(7.6, 5), layout="constrained")
    loop, top, middle, bottom = figure.subplots(4, height_ratios=[1.1, 0.8, 1, 1.5])
    draw_loop(loop)
    top.stairs(u, edges[::nodes], baseline=None, color="0.2", linewidth=1.5)
    top.set(title="1. Each sample of the input is held for one period.", ylabel="input $u$")
    pump = 2.5 + 4.05 * np.outer(u, MASK).ravel()
    middle.stairs(pump, edges, baseline=None, color="C1", linewidth=1.5)
    middle.set(title="2. The mask cuts the period into slots, and scales each.", ylabel="pump")
    bottom.plot(times, light, color="C3", linewidth=1)
    bottom.plot(times[FINE - 1 :: FINE], light[FINE - 1 :: FINE], "o", color="C0", markersize=4)
    bottom.set(
        title="3. The light is read once in each slot. These readings are the virtual nodes."
    )
    bottom.set(xlabel="time (ns)", ylabel="photons", ylim=(-0.15 * light.max(), None))
    for node in range(nodes):
        place = (2 * nodes + node + 1) * SPACING, -0.11 * light.max()
        bottom.text(*place, str(node + 1), ha="center", color="C0", fontsize=8)
    for axes in top, middle, bottom:
        axes.set(xlim=(0, edges[-1]), xticks=edges[::nodes])
        axes.axvspan(edges[2 * nodes], edges[3 * nodes], color="C0", alpha=0.08, linewidth=0)
        axes.tick_params(labelbottom=axes is bottom)
    figure.savefig(IMAGES / "idea.png", dpi=150)


def draw_readout():
    """The tutorial's first example."""
    u, target = make_series("mackey-glass", step=3, horizon=5, train=2000, test=500)
    responses = laser_rc.simulate(u, nodes=32, beta=1e-4, eta=0.3, detector="photodiode").values
    output = RidgeReadout(target, warmup=100, train=2000).fit(responses).prediction[:80, 0]
    figure = Figure(figsize=(7.6, 2.2), layout="constrained")
    axes = figure.subplots()
    axes.plot(u[2100:2180], color="0.7", label="input")
    axes.plot(target[2100:2180], color="0.1", label="target: the input five samples later")
    axes.plot(output, "o", color="C0", label="output")
    axes.set(xlabel="test sample")
    figure.legend(loc="outside upper center", ncols=3, frameon=False)
    figure.savefig(IMAGES / "readout.png", dpi=150)


def main():
    with matplotlib.rc_context(STYLE):
        draw_idea()
        draw_readout()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for page in "lab.md", "tutorial.md":
            print(follow(page, folder, sys.executable))
        recording = Grids.read(folder / "lab.yaml").grid("measured").cell(0).reservoir.recording
        (IMAGES / "alignment.png").write_bytes(draw_alignment(recording))
        for picture, figure in FROM_THE_TUTORIAL.items():
            shutil.copy(folder / "results" / figure, IMAGES / picture)


if __name__ == "__main__":
    main()
