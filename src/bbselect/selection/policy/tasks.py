"""Draw the tasks to train on: a problem with a budget, and at times some extras."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from bbselect.optimizers.cma.modular import ModularCMA
from bbselect.problems.bbob.problem import BBOB
from bbselect.problems.families.problem import FAMILIES, FamilyProblem
from bbselect.problems.instances import FUNCTIONS, MAX_DIMENSION, MIN_DIMENSION
from bbselect.problems.outliers import NO_OUTLIERS, Outliers
from bbselect.problems.protocol import ProblemLike
from bbselect.running.driver import run
from bbselect.running.recorders import BestPoint
from bbselect.selection.policy.experience import Task

MA_BBOB, PLAIN_BBOB = "ma-bbob", "bbob"
SOURCES = (MA_BBOB, PLAIN_BBOB, *FAMILIES)

_BUDGET_FACTORS = 20, 10_000
_BBOB_INSTANCES = 1001, 2000  # none that COCO's experiments use
_USUAL_COST = 2.5e5  # evaluations times dimension. Dearer tasks are drawn less often in proportion.
_SHARE_WITH_EACH_EXTRA = 0.08  # The extras are outliers, a start point and parallel evaluations.
_WIDTHS = 2, 32


@dataclass(frozen=True)
class Curriculum:
    """`shares` weighs the sources of problems. `mixtures` are the MA-BBOB problems to draw from."""

    shares: Mapping[str, float]
    mixtures: Sequence[ProblemLike]

    def draw(self, random: Generator) -> Task:
        weights = np.array(list(self.shares.values()))
        source = list(self.shares)[random.choice(len(weights), p=weights / weights.sum())]
        while True:
            problem = self._problem(source, random)
            # Benchmarks give generous budgets, and applications every kind.
            least = _BUDGET_FACTORS[0] if source in FAMILIES or random.random() < 0.2 else 500
            budget = int(problem.dimension * _log_uniform(random, least, _BUDGET_FACTORS[1]))
            if random.random() * budget * problem.dimension < _USUAL_COST:
                break
        has_outliers, has_start, is_parallel = random.random(3) < _SHARE_WITH_EACH_EXTRA
        outliers = Outliers(random.uniform(0, 0.45), 0.0) if has_outliers else NO_OUTLIERS
        start = _some_start(problem, random) if has_start else None
        width = int(_log_uniform(random, *_WIDTHS)) if is_parallel else 1
        return Task(problem, budget, outliers, start, width)

    def _problem(self, source: str, random: Generator) -> ProblemLike:
        if source == MA_BBOB:
            return self.mixtures[int(random.integers(len(self.mixtures)))]
        dimension = int(_log_uniform(random, MIN_DIMENSION, MAX_DIMENSION + 1))
        if source == PLAIN_BBOB:
            function = int(random.integers(1, FUNCTIONS, endpoint=True))
            return BBOB(function, int(random.integers(*_BBOB_INSTANCES)), dimension)
        dimension = 1 if random.random() < 0.03 else dimension
        return FamilyProblem(source, dimension, int(random.integers(2**40)))


def _log_uniform(random: Generator, low: float, high: float) -> float:
    return float(low * (high / low) ** random.random())


def _some_start(problem: ProblemLike, random: Generator) -> np.ndarray | None:
    """As a user's would be: anything from a blind guess to the result of an earlier attempt."""
    best, budget = BestPoint(1, problem.dimension), _log_uniform(random, 1, 100 * problem.dimension)
    run(problem, ModularCMA(), int(budget), [int(random.integers(2**63))], [best])
    return best.points[0] if np.isfinite(best.values[0]) else None
