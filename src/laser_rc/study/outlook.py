"""What is left of a whole study: its sweeps, its searches, and what waits for their winners."""

from collections import Counter
from typing import Any

from laser_rc.runs.work import Work
from laser_rc.store.folder import Damaged
from laser_rc.study.grids import Grids
from laser_rc.study.search.history import History

_FILE_BYTES = 2000


def _of_search(history: History) -> dict[str, Any]:
    course, left = history.course, history.rounds_left
    return {
        "total": course.runs,
        "done": course.runs - left * course.runs_per_round,
        "unscored": left * course.population,
        "core_hours": history.seconds_left / 3600,
        "bytes": left * (_FILE_BYTES + 8 * course.population * (course.space.size + 2)),
        "files": left,
        "damaged": len(history.damage),
    }


class Outlook:
    def __init__(self, grids: Grids, work: Work) -> None:
        """`work` is that of `grids`, before any search."""
        self.work, self._study = work, grids.study
        self.grids = grids.after_searches(work.store)
        self.histories = self.grids.histories
        self.afterwards = self.grids.from_winners().work(work.store) if grids.searches else None
        """With stand-ins for the winners that are not known yet."""

    def summary(self) -> dict[str, Any]:
        """As `Work.summary`, with the rounds of each search under `searches`."""
        if not self.afterwards:
            return self.work.summary()
        counts: Counter[str] = Counter()
        for part in self.work.summary(), self.afterwards.summary():
            counts.update(part)
        rounds = {}
        for name, history in self.histories.items():
            counts.update(_of_search(history))
            rounds[name] = {
                "generations": history.course.generations,
                "done": min(len(history.rounds), history.course.generations),
                "finished": not history.rounds_left,
            }
        return {**counts, "searches": rounds}

    def legs(self, search: str) -> list[range]:
        """The rounds that are left, as jobs of about `shard_minutes` that follow each other."""
        history = self.histories[search]
        left = range(len(history.rounds), history.course.generations + 1)
        if not left:
            return []
        cores = min(self._study.shard_cores, len(history.batches))
        each = max(1, int(60 * self._study.shard_minutes * cores / history.round_seconds))
        return [left[first : first + each] for first in range(0, len(left), each)]

    def count_jobs(self) -> int:
        legs = sum(len(self.legs(search)) for search in self.histories)
        afterwards = bool(self.afterwards and self.afterwards.batches)
        return len(self.grids.shards(self.work)) + legs + afterwards

    @property
    def damage(self) -> list[Damaged]:
        return self.work.damage + [d for each in self.histories.values() for d in each.damage]
