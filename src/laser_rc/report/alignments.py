"""What the page shows of a study's traces."""

import base64

from laser_rc.report.plots.alignments import draw_alignment
from laser_rc.study.grids import Grids

_MOST_PICTURES = 8


def alignments(grids: Grids) -> list[tuple[str, str]]:
    """Captions and pictures, in base64. Of many traces, those that match their input least."""
    traces = {each.key: each for each in grids.tasks.recordings.made.values() if each.curves}
    shown = sorted(traces.values(), key=lambda each: each.alignment["input_match"])[:_MOST_PICTURES]
    return [(each.readings[-1], base64.b64encode(draw_alignment(each)).decode()) for each in shown]
