import numpy as np

from laser_rc.measures.base import Dimension, Measure, Quantity

_POWER = Dimension("power", "power", length=lambda reservoir, task: reservoir.nodes)


class Peak(Measure):
    name = "peak"

    def quantities(self, task):
        return {
            "peak": Quantity("largest response"),
            "peak_by_power": Quantity("largest response", along=_POWER),
        }

    def prepare(self, data, readout):
        def score(runs):
            by_power = np.abs(runs[0].responses).max(axis=0)
            return {"peak": by_power.max(), "peak_by_power": by_power}

        return score
