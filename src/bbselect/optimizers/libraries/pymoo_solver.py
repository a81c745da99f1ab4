"""pymoo's genetic algorithm on Gray-coded coordinates, restarted when it stagnates."""

import numpy as np
from numpy.typing import NDArray
from pymoo.algorithms.soo.nonconvex.ga import GA
from pymoo.core.problem import Problem
from pymoo.core.termination import NoTermination
from pymoo.operators.crossover.pntx import TwoPointCrossover
from pymoo.operators.mutation.bitflip import BitflipMutation
from pymoo.operators.sampling.rnd import BinaryRandomSampling

from bbselect.arrays import Floats
from bbselect.optimizers.protocol import Objective
from bbselect.problems.box import LOWER, UPPER

_BITS = 32  # for each coordinate
_PLACE_VALUES = 0.5 ** np.arange(1, _BITS + 1)
_POPULATION = 100
_PATIENCE = 30  # generations without a better value


class _BinaryProblem(Problem):
    def __init__(self, objective: Objective, dimension: int) -> None:
        super().__init__(n_var=dimension * _BITS, n_obj=1, xl=0, xu=1, vtype=bool)
        self._objective = objective

    def _evaluate(self, genomes: NDArray[np.bool_], out: dict[str, Floats], **_: object) -> None:
        digits = np.logical_xor.accumulate(genomes.reshape(len(genomes), -1, _BITS), axis=2)
        shares = digits @ _PLACE_VALUES
        values = np.array([self._objective(x) for x in LOWER + (UPPER - LOWER) * shares])
        out["F"] = np.where(np.isnan(values), np.inf, values)


def solve(objective: Objective, dimension: int, budget: int, seed: int) -> None:
    problem = _BinaryProblem(objective, dimension)
    for restart in range(budget):
        algorithm = GA(
            _POPULATION,
            sampling=BinaryRandomSampling(),
            crossover=TwoPointCrossover(),
            mutation=BitflipMutation(),
            eliminate_duplicates=False,
        )
        algorithm.setup(problem, termination=NoTermination(), seed=[seed, restart])
        best, stagnant = np.inf, 0
        while stagnant < _PATIENCE:
            algorithm.next()
            value = algorithm.opt[0].f
            best, stagnant = (value, 0) if value < best else (best, stagnant + 1)
