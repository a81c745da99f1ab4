"""Run a plain Python solver, and keep its score."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from bbselect.arrays import Floats
from bbselect.jit.global_generators import seeded_generators
from bbselect.optimizers.protocol import RunOver, Solver
from bbselect.running.recorders import Probe, Progress, no_progress, record_all
from bbselect.running.targets import FINAL_TARGET

_LARGEST_SEED = 2**31 - 1  # what every library accepts; to pycma, 0 would mean the clock


def run_solver(
    solver: Solver, probe: Probe, dimension: int, budget: int, seeds: Sequence[int]
) -> Progress:
    """One run per seed, one after another."""
    progress = no_progress(len(seeds), budget)
    for run, seed in enumerate(seeds):
        objective = _ScoredObjective(probe, dimension, budget)
        small_seed = int(seed) % _LARGEST_SEED + 1
        with suppress(RunOver), seeded_generators(small_seed):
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
