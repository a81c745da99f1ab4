"""pymoo's evolutionary algorithms on real numbers, with their default settings."""

import warnings
from typing import Any

import numpy as np
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.algorithms.moo.sms import SMSEMOA
from pymoo.algorithms.moo.spea2 import SPEA2, SPEA2Survival
from pymoo.algorithms.soo.nonconvex.ga import GA
from pymoo.algorithms.soo.nonconvex.isres import ISRES
from pymoo.core.problem import Problem
from pymoo.core.repair import Repair
from pymoo.core.termination import NoTermination

from bbselect.arrays import Floats
from bbselect.optimizers.capabilities import DescribedObjective


class _Problem(Problem):
    def __init__(self, objective: DescribedObjective) -> None:
        # With this margin, the least and the greatest integer are as likely as the others.
        margin = 0.5 * objective.is_integer
        super().__init__(
            n_var=len(margin),
            n_obj=objective.number_of_objectives,
            n_ieq_constr=objective.number_of_constraints,
            xl=objective.lower - margin,
            xu=objective.upper + margin,
        )
        self.objective = objective

    def _evaluate(self, points: Floats, out: dict[str, Floats], **_: object) -> None:
        if not self.n_ieq_constr:
            out["F"] = self.objective(points)
            return
        # Each point is evaluated whole, so that it is not charged for the others' constraints.
        pairs = [(self.objective(point), self.objective.constraints(point)) for point in points]
        out["F"], out["G"] = map(np.array, zip(*pairs, strict=True))


class _Rounding(Repair):
    """Rounds the integer variables, so that pymoo recognises and drops duplicates."""

    def _do(self, problem: _Problem, points: Floats, **_: Any) -> Floats:
        objective = problem.objective
        rounded = points.round().clip(objective.lower, objective.upper)
        return np.where(objective.is_integer, rounded, points)


_ALGORITHMS = {
    "GA": lambda: GA(repair=_Rounding()),
    "ISRES": ISRES,
    "NSGA-II": NSGA2,
    "SMS-EMOA": SMSEMOA,
    # The default survival is one object, which would carry its normalisation from run to run.
    "SPEA2": lambda: SPEA2(survival=SPEA2Survival(normalize=True)),
}


def solve(
    objective: DescribedObjective, dimension: int, budget: int, seed: int, *, name: str
) -> None:
    """Run until the run is over. An algorithm that finds no new point starts again."""
    with warnings.catch_warnings(action="ignore"):
        for restart in range(budget):
            algorithm = _ALGORITHMS[name]()
            algorithm.setup(_Problem(objective), termination=NoTermination(), seed=[seed, restart])
            while algorithm.has_next():
                algorithm.next()
