"""Set what trials ask for against what the store holds."""

from collections.abc import Iterable, Sequence

from laser_rc.runs.batches import Demand, pack_batches
from laser_rc.runs.costs import Cost
from laser_rc.runs.keys import split_score_key
from laser_rc.runs.trial import Trial
from laser_rc.runs.upgrade import OldEntries
from laser_rc.store.folder import Damaged, Store
from laser_rc.store.index import locate
from laser_rc.store.scores import score_files

_FILES_PER_CUBE = 5


def collect_demands(trials: Iterable[tuple[int, Trial]]) -> dict[str, Demand]:
    """By run key, so that a run that several trials share is simulated once."""
    demands: dict[str, Demand] = {}
    setup = None
    for position, trial in trials:
        if trial.setup is not setup:
            setup, cost = trial.setup, Cost.of(trial.setup)
        keys, wanted = trial.run_keys(), {setup.scoring.key: position}
        demand = demands.get(keys[0])
        if demand is None:
            demands[keys[0]] = Demand(cost, wanted, keys, len(keys), 1, setup.is_baseline)
            continue
        demand.wanted_by = (
            demand.wanted_by | wanted if demand.is_baseline else wanted | demand.wanted_by
        )
        demand.is_baseline &= setup.is_baseline
        demand.run_keys = max(demand.run_keys, keys, key=len)
        demand.cost = max(demand.cost, cost, key=lambda cost: cost.scoring_memory)
    return demands


class Work:
    """What is left to do of `trials`, or of those at `positions`, in batches."""

    def __init__(
        self,
        trials: Sequence[Trial],
        store: Store,
        *,
        keep_responses: bool = True,
        positions: Iterable[int] | None = None,
    ) -> None:
        self.trials, self.store, self.keep_responses = trials, store, keep_responses
        self.damage: list[Damaged] = []
        chosen = enumerate(trials) if positions is None else ((p, trials[p]) for p in positions)
        demands = collect_demands(chosen)
        run_keys = {key for d in demands.values() if not d.is_baseline for key in d.run_keys}
        self.total = len(run_keys)
        self.locations = locate(store, run_keys, self.damage)
        self.scored: set[str] = set()
        old = OldEntries(store)
        self._pass_over_spoiled_runs(demands.values(), old)
        self._find_scores(demands, old)
        self.batches = pack_batches(filter(self._is_outstanding, demands.values()))

    def _pass_over_spoiled_runs(self, demands: Iterable[Demand], old: OldEntries) -> None:
        for demand in demands:
            for key in demand.run_keys:
                if key in self.locations and self.locations[key].is_old:
                    trial = self.trials[next(iter(demand.wanted_by.values()))]
                    if old.is_spoiled_run(key, trial):
                        del self.locations[key]

    def _find_scores(self, demands: dict[str, Demand], old: OldEntries) -> None:
        for demand in demands.values():
            demand.unscored = len(demand.wanted_by)
        for file in score_files(self.store, self.damage):
            for row, key in enumerate(file.keys):
                run, scoring = split_score_key(key)
                if (
                    run not in demands
                    or scoring not in demands[run].wanted_by
                    or key in self.scored
                ):
                    continue
                position = demands[run].wanted_by[scoring]
                if not (
                    file.is_old and old.is_spoiled_score(file.score(row), self.trials[position])
                ):
                    self.scored.add(key)
                    demands[run].unscored -= 1

    def keeps(self, demand: Demand) -> bool:
        return self.keep_responses and not demand.is_baseline

    def _is_outstanding(self, demand: Demand) -> bool:
        demand.unsimulated = 0
        if demand.unscored or self.keeps(demand):
            demand.unsimulated = len([1 for run in demand.run_keys if run not in self.locations])
        if demand.run_keys[0] in self.locations:
            demand.cube = self.locations[demand.run_keys[0]].cube.name
        return bool(demand.unscored or demand.unsimulated)

    @property
    def seconds(self) -> float:
        return sum(batch.seconds for batch in self.batches)

    @property
    def unsimulated(self) -> int:
        return sum(batch.unsimulated for batch in self.batches if not batch.demands[0].is_baseline)

    def summary(self) -> dict[str, int | float]:
        """Counts of runs, which leave out baselines, and estimates of what finishing will take."""
        demands = [demand for batch in self.batches for demand in batch.demands]
        stored = [batch.demands for batch in self.batches if self.keeps(batch.demands[0])]
        kept = sum([d.unsimulated * d.cost.stored_bytes for own in stored for d in own])
        cubes = sum(len({d.cost.values for d in own if d.unsimulated}) for own in stored)
        return {
            "total": self.total,
            "done": self.total - self.unsimulated,
            "unscored": sum(d.unscored > 0 for d in demands if not d.is_baseline),
            "core_hours": self.seconds / 3600,
            "bytes": round(kept + sum(d.unscored * d.cost.score_bytes for d in demands)),
            "files": _FILES_PER_CUBE * cubes + len(self.batches),
            "damaged": len(self.damage),
        }
