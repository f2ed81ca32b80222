"""A figure of panels in a study's style, and its way to files."""

import io
import math
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from laser_rc.report.outputs import write_whole
from laser_rc.report.plots.labels import STYLE

_LABELS_SHARE = 1 / 3
"""Of a panel's height. It does not shrink with the panel's width."""
_USUAL_DEPTH = 50
"""The points that ticks, a label and a short legend take below a panel."""


def styled(styles: Sequence[Any] = ()) -> AbstractContextManager[None]:
    return matplotlib.style.context([STYLE, *styles])


class StyledFigure(Figure):
    """matplotlib reads some settings only as it saves, such as how a PDF holds its fonts."""

    styles: Sequence[Any] = ()

    def __init__(self, inches: tuple[float, float]) -> None:
        super().__init__(inches, layout="constrained")
        FigureCanvasAgg(self)

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with styled(self.styles):
            super().savefig(*arguments, **options)

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        self.savefig(picture, format="png", dpi=110)
        return picture.getvalue()


def panel_grid(
    count: int, columns: int, width: float | None = None, height: float | None = None
) -> tuple[StyledFigure, list[Axes]]:
    """Sizes are in inches. By default, each panel has the style's `figure.figsize`."""
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    across, up = size = matplotlib.rcParams["figure.figsize"]
    if columns == 1 and tuple(size) == STYLE["figure.figsize"]:
        across, up = (2 * across, 0.7 * up) if rows > 1 else (1.3 * across, 1.2 * up)
    shrink = width / (columns * across) if width else 1
    up *= _LABELS_SHARE + (1 - _LABELS_SHARE) * shrink
    figure = StyledFigure((width or columns * across, height or rows * up))
    grid = figure.add_gridspec(rows, columns)
    return figure, [figure.add_subplot(grid[index]) for index in range(count)]


def make_room(panels: Sequence[Axes], depths: Sequence[float]) -> None:
    """Lengthen a figure by what its legends take beyond the usual, so that panels keep theirs."""
    figure: Any = panels[0].figure
    columns = panels[0].get_gridspec().ncols  # type: ignore[union-attr]
    rows = (max(depths[start : start + columns]) for start in range(0, len(depths), columns))
    extra = sum(max(0, depth - _USUAL_DEPTH) for depth in rows)
    figure.set_figheight(figure.get_figheight() + extra / 72)


def write_figure(figure: Figure, paths: Iterable[Path]) -> None:
    """Call this in the figure's style."""
    # Laying out once serves every format; savefig would draw twice for each.
    engine = figure.get_layout_engine()
    assert engine is not None
    engine.execute(figure)
    with matplotlib.rc_context({"figure.constrained_layout.use": False}):
        figure.set_layout_engine(None)
    for path in paths:
        picture = io.BytesIO()
        options: Any = {"pil_kwargs": {"compress_level": 3}} if path.suffix == ".png" else {}
        Figure.savefig(figure, picture, format=path.suffix[1:], **options)
        write_whole(path, picture.getvalue())
