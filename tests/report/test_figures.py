import json

import matplotlib
import numpy as np
import pytest
import yaml
from matplotlib.text import Annotation
from PIL import Image

import laser_rc
from laser_rc.report.plots.figures import draw_figure, save_figure
from laser_rc.report.resolved import resolved_yaml
from laser_rc.study.grids import Grids
from laser_rc.validation import InputError
from tests.lab import small_study

CURVE = {"eta": [0, 0.1, 0.2]}
PLANE = CURVE | {"p_dc": [1, 2]}
DELAYS = {"axes": {"delay": [1e-9, 2e-9]}}
SCORES = [[0.1, 0.2], [0.3, 0.4], [0.5, 0.6]]


def composed(*panels, **figure):
    return {"figures": {"own": {"panels": [{"sweep": "map"} | p for p in panels], **figure}}}


def draw(made, name="map"):
    study, maps = made
    return draw_figure(study, name, maps)


def legend(axes):
    return [text.get_text() for text in axes.get_legend().texts] if axes.get_legend() else []


def note(axes):
    return " ".join(t.get_text().replace("\n", " ") for t in axes.texts if type(t) is Annotation)


def marked(axes, marker):
    lines = (line for line in axes.lines if line.get_marker() == marker)
    return [tuple(point) for line in lines for point in line.get_xydata()]


@pytest.mark.parametrize(
    ("linear", "panel", "is_drawn"),
    [(0.15, {}, True), (1e-6, {}, False), (0.15, {"ylim": [0.2, 1]}, False)],
)
def test_baseline__is_in_the_legend_only_if_it_is_drawn(made_up, linear, panel, is_drawn):
    figure = draw(made_up(CURVE, [0.9, 0.5, 0.3], linear, **composed(panel)), "own")
    named = f"linear filter ({linear:g})"
    assert (named in legend(figure.axes[0])) == is_drawn
    assert (named in note(figure.axes[0])) != is_drawn


def test_legend__leaves_out_missing_curves_and_marks_out_of_view(made_up):
    marks = [{"x": 0.1, "label": "seen"}, {"x": 5, "label": "unseen"}]
    look = composed({"curves": True, "marks": marks, "xlim": [0, 0.2]}, hide=["baselines"])
    (axes,) = draw(made_up(PLANE, [[0.1, np.nan]] * 3, **look), "own").axes
    assert legend(axes) == [r"$P_\mathrm{DC}$ = 1 $P_\mathrm{th}$", "seen"]


@pytest.mark.parametrize("size", [7, 16])
def test_legend_and_note__clear_the_axis_and_stay_on_the_page(made_up, size):
    axes = {"nodes": [4, 8, 16], "delay": [1e-9, 2e-9, 4e-9], "p_dc": [1, 2]}
    look = composed({"curves": True}) | {"style": {"font.size": size}}
    figure = draw(
        made_up(axes, SCORES, 1e-9, sweep={"linked": [["nodes", "delay"]]}, **look), "own"
    )
    figure.draw_without_rendering()
    (panel,) = figure.axes
    label, key, text = (
        each.get_window_extent() for each in (panel.xaxis.label, panel.get_legend(), *panel.texts)
    )
    assert panel.bbox.y0 > label.y1 > label.y0 >= key.y1 > key.y0 >= text.y1 > text.y0 >= 0
    assert all(0 <= box.x0 < box.x1 <= figure.bbox.x1 for box in (key, text))


@pytest.mark.parametrize(
    ("kind", "wins"), [("narma", [(0, 1), (0, 2)]), ("memory", [(0.2, 1), (0.1, 2), (0.2, 2)])]
)
def test_heatmap__marks_the_cells_that_beat_the_linear_filter(made_up, kind, wins):
    axes = draw(made_up(PLANE, SCORES, 0.3, task={"kind": kind})).axes[0]
    assert marked(axes, "o") == wins
    assert legend(axes) == ["beats the linear filter"]


def test_heatmap__says_so_if_no_cell_beats_the_filter(made_up):
    axes = draw(made_up(PLANE, SCORES, 0.1)).axes[0]
    assert (marked(axes, "o"), legend(axes)) == ([], [])
    assert "no cell beats the linear filter" in note(axes)


def test_panels__share_a_colour_scale_and_say_what_they_select(made_up):
    panels = [{"where": {"nodes": 4}}, {"where": {"nodes": 8}, "title": "mine"}]
    panels += [{"where": {"nodes": 8}, "relative_to": {"nodes": 4}}]
    scores = np.multiply.outer(SCORES, [1, 10])
    figure = draw(made_up(PLANE | {"nodes": [4, 8]}, scores, **composed(*panels)), "own")
    first, second, third = (axes.collections[0].get_clim() for axes in figure.axes[:3])
    assert first == second == (0.1, 6)
    assert third != first
    titles = [axes.get_title("left") for axes in figure.axes[:3]]
    assert titles == ["(a) N = 4", "(b) mine, N = 8", "(c) N = 8, relative to N = 4"]


@pytest.mark.parametrize("nodes", [[4, 8, 16], [8, 8, 4]])
def test_linked_axes__show_every_value_and_the_best_cell(made_up, nodes):
    axes = {"nodes": nodes, "delay": [1e-9, 2e-9, 4e-9]}
    study, maps = made_up(axes, [0.3, 0.2, 0.4], sweep={"linked": [list(axes)]})
    maps["map"].attrs["best_cell"] = json.dumps({"nodes": 8, "delay": 2e-9})
    (panel,) = draw((study, maps)).axes
    ticks = {tick.get_text(): tick.get_position()[0] for tick in panel.get_xticklabels()}
    assert list(ticks) == [f"{n}\n{ns}" for n, ns in zip(nodes, (1, 2, 4), strict=True)]
    assert panel.get_xlabel() == "virtual nodes N\nfeedback delay τ (ns)"
    assert marked(panel, "*") == [(ticks["8\n2"], 0.2)]


def test_figure__takes_size_limits_labels_colours_and_style(made_up, tmp_path):
    panel = {"xlim": [1e-9, 3e-9], "clim": [None, 0.5], "cscale": "linear", "cmap": "MAGMA"}
    panel |= {"xlabel": r"$\tau$", "ylabel": "", "clabel": "error"}
    look = composed(panel, width=127, height=76.2, style={"savefig.dpi": 50})
    look["style"] = ["ggplot", {"font.size": 6, "savefig.dpi": 9}]
    before = dict(matplotlib.rcParams)
    study, maps = made_up({"delay": [1e-9, 2e-9, 4e-9], "p_dc": [1, 2]}, SCORES, **look)
    axes, bar = draw((study, maps), "own").axes
    mesh = axes.collections[0]
    assert axes.get_xlim() == pytest.approx((1, 3))
    assert (mesh.get_clim(), mesh.cmap.name, mesh.colorbar.extend) == ((0.1, 0.5), "magma", "max")
    assert (axes.get_xlabel(), axes.get_ylabel(), bar.get_ylabel()) == (r"$\tau$", "", "error")
    assert axes.xaxis.label.get_fontsize() == pytest.approx(6 * 1.2)  # ggplot's is "large"
    save_figure(study, "own", maps, [tmp_path / "own.png"])
    with Image.open(tmp_path / "own.png") as picture:
        assert picture.size == (250, 150)
    assert dict(matplotlib.rcParams) == before


def test_places_limits_and_marks__take_units(made_up):
    axes = {"delay": ["1 ns", "2 ns", "4 ns"], "p_dc": ["1 mA", "2 mA"]}
    panel = {"where": {"p_dc": "2000 µA", "delay": {"max": "2 ns"}}, "xlim": ["500 ps", 3e-9]}
    panel |= {"relative_to": {"delay": "1 ns"}, "marks": [{"x": "1.5 ns", "y": 1}]}
    figure = draw(made_up(axes, SCORES, **composed(panel, width="4 in")), "own")
    (drawn,) = figure.axes
    assert figure.get_figwidth() == pytest.approx(4)
    assert drawn.lines[0].get_xydata() == pytest.approx(np.array([[1, 1], [2, 2]]))
    assert [*drawn.get_xlim(), *marked(drawn, "D")[0]] == pytest.approx([0.5, 3, 1.5, 1])
    assert drawn.get_title("left").endswith("= 2 mA, relative to τ = 1 ns")


def test_score__is_labelled_with_the_unit_that_it_is_drawn_in(made_up):
    study, maps = made_up(CURVE, [1e-9, 2e-9, 3e-9])
    maps["map"].nmse.attrs["units"] = "s"
    (axes,) = draw((study, maps)).axes
    assert (axes.get_ylabel(), axes.lines[0].get_ydata()[0]) == ("NMSE (s)", 1e-9)


def test_limit_beyond_the_data__does_not_turn_the_axis_over(made_up):
    axes = draw(made_up(CURVE, [0.9, 0.5, 0.3], **composed({"ylim": [5, None]})), "own").axes[0]
    assert 5 == axes.get_ylim()[0] < axes.get_ylim()[1]


@pytest.mark.parametrize("score", [np.nan, 0])
def test_log_axes__are_drawn_with_nothing_to_show(made_up, score):
    figure = draw(made_up({"nodes": [2, 20, 200]}, score, **composed({"yscale": "log"})), "own")
    figure.draw_without_rendering()
    low, high = figure.axes[0].get_xlim()
    assert 1 < low < 2 < 200 < high < 400


def test_style_file__becomes_part_of_the_study(lab):
    text = '# mine\r\nfont.size : 7 # pt\r\naxes.edgecolor: "#333333"\r\n'
    (lab.folder / "my.mplstyle").write_text(text, encoding="utf-8-sig")
    grids = Grids.read(
        lab.write(small_study(style="my.mplstyle", **composed({"xlim": ["0", None]})))
    )
    assert grids.study.style == ({"font.size": "7", "axes.edgecolor": "#333333"},)
    (lab.folder / "my.mplstyle").unlink()
    again = Grids.read(yaml.safe_load(resolved_yaml(grids))).study
    assert (again.style, again.figures) == (grids.study.style, grids.study.figures)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"style": "gplot"}, "did you mean 'ggplot'"),
        ({"style": "gone.mplstyle"}, "gone.mplstyle: .*check the path"),
        ({"style": {"font.sise": 8}}, "did you mean 'font.size'"),
        ({"style": {"font.size": "big"}}, "font.size"),
        ({"style": {"font.family": "dejavu sens"}}, "did you mean 'DejaVu Sans'"),
        ({"style": {"text.usetex": True}}, "LaTeX"),
        (composed({"cmap": "virdis"}), "did you mean 'viridis'"),
        (composed({"xlabel": r"$\broken$"}), "xlabel: matplotlib cannot set"),
        (composed({"xlim": [1, 0]}), "lower limit first"),
        (composed({"xlim": ["1 ns", 1]}), "xlim: give a plain number"),
        (composed({"xlim": [True, 1]}), "xlim.0: give a number"),
        (composed({"where": {"eta": {"max": "big"}}}), "where.eta: give a plain number"),
        (composed({"xlim": ["2 ns", "1 ns"]}) | DELAYS, "lower limit first"),
        (composed({"marks": [{"x": "2 GHz"}]}) | DELAYS, "marks: '2 GHz' has the dimension"),
        (composed({"xlim": 1}), r"give \[low, high\]"),
        (composed({"ylim": [0, 1], "yscale": "log"}), "limits above 0"),
        (composed({"xscale": "log"}), "cannot show 0"),
        (composed({"clim": [0, 1]}), "not a heatmap"),
        (composed({"xlim": [0, 1], "where": {"eta": 0}}), "not a scale"),
        (composed({}, {}, width=3.4), "at least 60 mm"),
    ],
)
def test_bad_look__is_refused_before_any_run(settings, message):
    with pytest.raises(InputError, match=message):
        Grids.read(small_study(**settings))


def test_figure_from_python__shows_the_stored_scores_and_keeps_its_style(lab):
    study = small_study(**composed({"xlabel": "mine"}))
    with pytest.raises(InputError, match="run the study first"):
        laser_rc.figure(study, "own", store=lab.store.path)
    scores = lab.compute(study)["map"].nmse.mean("seed").values
    with pytest.raises(InputError, match="did you mean 'own'"):
        laser_rc.figure(study, "onw", store=lab.store.path)
    figure = laser_rc.figure(study, "own", store=lab.store.path)
    assert figure.axes[0].lines[0].get_ydata() == pytest.approx(scores)
    figure.savefig(lab.folder / "own.pdf")
    assert b"/Type3" not in (lab.folder / "own.pdf").read_bytes()  # journals refuse such fonts
