"""How much of a response the input decides, and not the noise."""

from collections.abc import Mapping

from laser_rc.measures.base import Measure, Quantity, Scorer, require_series
from laser_rc.models.base import Reservoir
from laser_rc.readout.metrics import consistency
from laser_rc.readout.options import Readout
from laser_rc.tasks import Task, TaskData


class Consistency(Measure):
    name = "consistency"
    replicates = 2

    def quantities(self, task: Task) -> Mapping[str, Quantity]:
        return {"consistency": Quantity("consistency")}

    def check(self, data: TaskData, readout: Readout, model: type[Reservoir]) -> None:
        require_series(self, data)

    def prepare(self, data: TaskData, readout: Readout) -> Scorer:
        warmup = data.task.warmup
        return lambda runs: {"consistency": consistency(*(r.responses[warmup:] for r in runs))}
