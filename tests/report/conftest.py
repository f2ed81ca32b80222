import numpy as np
import pytest

from laser_rc.study.grids import Grids
from laser_rc.study.maps import make_maps
from tests.lab import small_study


@pytest.fixture
def made_up():
    """A study, and its map with these scores in every seed. Nothing is simulated."""

    def make(axes, scores, linear=np.nan, task=None, sweep=None, **settings):
        grids = Grids.read(small_study(axes, task, sweep, **settings))
        found = make_maps(grids, iter(()))["map"]
        measure = found.attrs["measure"]
        found[measure].values[:] = np.asarray(scores, float)[..., None]
        found[f"linear_{measure}"].values[:] = np.asarray(linear, float)[..., None]
        return grids.study, {"map": found}

    return make
