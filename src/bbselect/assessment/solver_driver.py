"""Run a plain Python solver, and keep its score."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import numpy as np

from bbselect.arrays import Floats
from bbselect.assessment.progress import Probe, Progress, no_progress, record_all
from bbselect.assessment.targets import FINAL_TARGET
from bbselect.optimizers.protocol import RunOver, Solver

_LARGEST_SEED = 2**31 - 1  # what every library accepts; to pycma, 0 would mean the clock


def run_solver(
    solver: Solver, probe: Probe, dimension: int, budget: int, seeds: Sequence[int]
) -> Progress:
    """One run per seed, one after another."""
    progress = no_progress(len(seeds), budget)
    for run, seed in enumerate(seeds):
        objective = _ScoredObjective(probe, dimension, budget)
        small_seed = int(seed) % _LARGEST_SEED + 1
        with suppress(RunOver), _global_seed(small_seed):
            solver(objective, dimension, budget, small_seed)
        record_all(progress, run, np.array(objective.precisions, float))
    return progress


class _ScoredObjective:
    def __init__(self, probe: Probe, dimension: int, budget: int) -> None:
        self._probe, self._dimension, self._budget = probe, dimension, budget
        self.precisions: list[float] = []
        self.is_over = False

    def __call__(self, point: Floats) -> float:
        if self.is_over:
            raise RunOver
        precision, observed = self._probe(np.asarray(point, float).reshape(self._dimension))
        self.precisions.append(precision)
        self.is_over = len(self.precisions) == self._budget or precision <= FINAL_TARGET
        return observed


@contextmanager
def _global_seed(seed: int) -> Iterator[None]:
    """Seed NumPy's global generator, which modcma and others draw from, for one run only."""
    before = np.random.get_state()  # noqa: NPY002
    np.random.seed(seed)  # noqa: NPY002
    try:
        yield
    finally:
        np.random.set_state(before)  # noqa: NPY002
