from hypothesis import given, settings
from hypothesis import strategies as st

from laser_rc.models.base import Layout, Reservoir
from laser_rc.runs.batches import Demand, pack_batches
from laser_rc.runs.costs import Cost

RUNS = st.tuples(st.integers(0, 2), st.floats(1e-4, 3), st.integers(1, 10**8), st.integers(1, 2))


@given(st.lists(RUNS, min_size=1, max_size=200))
@settings(derandomize=True, deadline=None, database=None, max_examples=40)
def test_batches__hold_each_run_once_with_its_own_kind_and_within_memory(runs):
    demands = [
        Demand(Cost(Reservoir, Layout(shared, seconds, lanes=8), values), {"": i}, ["key"] * count)
        for i, (shared, seconds, values, count) in enumerate(runs)
    ]
    batches = pack_batches(demands)
    assert sorted(p for batch in batches for p in batch.positions()) == list(range(len(runs)))
    for batch in batches:
        assert len({demand.cost.layout.shared for demand in batch.demands}) == 1
        assert sum(d.runs * d.cost.response_bytes for d in batch.demands) <= 1e9


def test_slow_runs__still_fill_their_lanes():
    demands = [Demand(Cost(Reservoir, Layout(0, 5.0, lanes=8), 100), {"": i}) for i in range(20)]
    assert [batch.runs for batch in pack_batches(demands)] == [8, 8, 4]
