"""Whether a score beats the linear filter's."""

from typing import Any

import numpy as np

from laser_rc.measures import MEASURES
from laser_rc.study.baselines import BASELINES

FILTER = BASELINES["linear"].label


def beats(ours: Any, theirs: Any, measure: str) -> Any:
    """By more than rounding, in the direction that is better for the measure."""
    lead = np.subtract(theirs, ours) * (1 if MEASURES[measure].best == "lowest" else -1)
    return lead > 1e-12 + 1e-9 * np.abs(theirs)
