from typing import Literal

import numpy as np

from laser_rc.tasks.base import Task
from laser_rc.validation import Number, described


class Cubic(Task):
    """Give the cube of the input."""

    kind: Literal["cubic"] = "cubic"
    reach: Number = described(1.0, "the input's peak", gt=0)

    def series(self):
        u = self.reach * np.random.default_rng(self.input_seed).integers(-4, 5, self.samples) / 4
        return u, u**3
