"""CMA-ES, from the `cma` package. Its state follows from the generations that it is told."""

import warnings
from typing import Any

import numpy as np

from laser_rc.arrays import Floats

_EVEN_SPREAD = 12**-0.5
"""The standard deviation of points that are spread evenly from 0 to 1."""
_LEAST_SPREAD, _WIDEST_SPREAD = 0.25, 0.5
_MOST_HURRY = 4


def random_stream(*seeds: int) -> np.random.RandomState:
    """NumPy has frozen RandomState's distributions."""
    return np.random.RandomState(np.random.PCG64(list(seeds)))


def spread_evenly(stream: np.random.RandomState, count: int, size: int) -> Floats:
    """A Latin hypercube: each number takes one value in each `count`th of the way from 0 to 1."""
    parts = np.transpose([stream.permutation(count) for _ in range(size)])
    return (parts + stream.random_sample((count, size))) / count


class Optimiser:
    """Minimises. It expects its first generation to be `spread_evenly`."""

    def __init__(self, grains: Floats, population: int) -> None:
        """`grains` has, for each number, the least change that gives another value."""
        with warnings.catch_warnings(action="ignore"):  # of the optional packages that it lacks
            import cma  # slow, and planning does without it

        options = {
            "popsize": population,
            # Learns each number's own scale quickly, and their correlations slowly. Beside a mask,
            # a few parameters decide the ranks until their scales have shrunk, so that is hurried.
            "CMA_diagonal_decoding": min(max(2 * len(grains) / population, 1), _MOST_HURRY),
            "AdaptSigma": cma.sigma_adaptation.CMAAdaptSigmaCSA,
            # A number that settles must still try its neighbours, and an idle one not run away.
            "minstd": (_LEAST_SPREAD * grains).tolist(),
            "maxstd": _WIDEST_SPREAD,
            "CMA_mirrors": 0,
            "seed": np.nan,  # or it would seed NumPy's global stream
            "randn": lambda *shape: np.zeros(shape),
            "verbose": -9,
        }
        if len(grains) == 1:  # `cma` fails when it holds a lone number to these
            del options["minstd"], options["maxstd"]
        self._strategy = cma.CMAEvolutionStrategy([0.5] * len(grains), _EVEN_SPREAD, options)
        self._strategy.ask(1)

    @property
    def centre(self) -> Floats:
        return np.array(self._strategy.mean)

    def draw(self, stream: np.random.RandomState, count: int) -> Floats:
        """Through the symmetric root of the covariance, and not through `ask`.

        That uses eigenvectors, which turn any way at all with the last digits of the processor's
        BLAS where eigenvalues are equal. The root changes only in its own last digits.
        """
        strategy: Any = self._strategy
        normals = stream.standard_normal((count, strategy.N))
        steps = [strategy.sigma_vec * strategy.sm.transform(normal) for normal in normals]
        return np.asarray(strategy.mean + strategy.sigma * np.array(steps))

    def tell(self, points: Floats, badness: Floats) -> None:
        """Only the order of `badness` counts. NaN is the worst, and ties keep their order."""
        ranks = np.argsort(np.argsort(badness, kind="stable"))
        self._strategy.tell(list(points), ranks.astype(float).tolist())
        self._strategy.ask(1)  # it wants to be asked between generations
