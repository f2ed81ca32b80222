"""Tell what release 0.1.0 stored wrongly. It is passed over, and so made again."""

from laser_rc.runs.trial import Trial
from laser_rc.store.audit import Audit
from laser_rc.store.folder import Store
from laser_rc.store.scores import Score


class OldEntries:
    def __init__(self, store: Store) -> None:
        self._audit = Audit(store)

    def is_spoiled_run(self, key: str, trial: Trial) -> bool:
        negative = self._audit.has_negative_count(key)
        reservoir, u = trial.setup.reservoir, trial.setup.scoring.data.input
        return negative or reservoir.spoiled_by_first_release(u, has_sound_counts=negative is False)

    def is_spoiled_score(self, score: Score, trial: Trial) -> bool:
        reservoir, scoring = trial.setup.reservoir, trial.setup.scoring
        return scoring.measure.spoiled_by_first_release(score, reservoir, scoring.readout) or any(
            self.is_spoiled_run(key, trial) for key in trial.run_keys()
        )
