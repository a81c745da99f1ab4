"""Other packages' optimizers, with exactly the same budget, and at their defaults unless noted."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from importlib import metadata
from importlib.util import find_spec

import numpy as np
from scipy import optimize

from bbselect.arrays import Floats


class RunEnded(Exception):
    """Stops a peer whose run has spent its budget or reached its target."""


class Objective:
    """A function in a box, which counts evaluations and records each improvement."""

    def __init__(
        self,
        value: Callable[[Floats], float],
        lower: Floats,
        upper: Floats,
        budget: int,
        target: float = -math.inf,
    ) -> None:
        self.value, self.lower, self.upper = value, lower, upper
        self.budget, self.target = budget, target
        self.evaluations, self.best = 0, math.inf
        self.improvements: list[tuple[int, float]] = []

    @property
    def has_ended(self) -> bool:
        return self.evaluations >= self.budget or self.best <= self.target

    @property
    def bounds(self) -> list[tuple[float, float]]:
        return list(zip(self.lower.tolist(), self.upper.tolist(), strict=True))

    def __call__(self, x: Floats) -> float:
        if self.has_ended:
            raise RunEnded
        value = self.value(x)
        self.evaluations += 1
        if value < self.best:
            self.best = value
            self.improvements.append((self.evaluations, value))
        return value


@dataclass(frozen=True)
class Peer:
    """An optimizer of another package."""

    name: str
    package: str
    solve: Callable[[Objective, int], object]  # takes the objective and a seed
    plans_for_budget: bool = False  # if not, a short run is the beginning of a long one

    @property
    def version(self) -> str:
        return metadata.version(self.package)

    @property
    def is_installed(self) -> bool:
        return find_spec(self.package) is not None

    def run(self, objective: Objective, rng: np.random.Generator) -> Floats:
        """Restart until the run ends. Return a row (evaluation, value) for each improvement."""
        while not objective.has_ended:
            before = objective.evaluations
            try:
                self.solve(objective, int(rng.integers(1, 2**31)))
            except (RunEnded, RuntimeError):  # minionpy turns the first into the second
                if not objective.has_ended:
                    raise
            if objective.evaluations == before:  # fcmaes hides the objective's errors
                raise RuntimeError(f"{self.name} returned without evaluating a point.")
        return np.array(objective.improvements, float).reshape(-1, 2)


def _biteopt(objective: Objective, seed: int) -> None:
    from fcmaes import bitecpp

    bounds = optimize.Bounds(objective.lower, objective.upper)
    rng = np.random.default_rng(seed)
    bitecpp.minimize(
        lambda x: objective(np.array(x)), bounds, max_evaluations=objective.budget, rg=rng
    )


def _arrde(objective: Objective, seed: int) -> None:
    from minionpy import Minimizer

    def values(points: list[list[float]]) -> list[float]:
        return [objective(x) for x in np.array(points)]

    left = objective.budget - objective.evaluations
    Minimizer(values, objective.bounds, algo="ARRDE", maxevals=left, seed=seed).optimize()


def _ipop_cma(objective: Objective, seed: int) -> None:
    from modcma import c_maes

    c_maes.utils.set_seed(seed)
    modules = c_maes.parameters.Modules()
    modules.active = True
    modules.restart_strategy = c_maes.options.RestartStrategy.IPOP
    # By default it would leave the box.
    modules.bound_correction = c_maes.options.CorrectionMethod.SATURATE
    # Restarts begin at the centre, the default. `UNIFORM` would often put them outside the box.
    # Told the true budget, it would not begin a generation that it cannot finish.
    settings = c_maes.parameters.Settings(len(objective.lower), modules, budget=2**31)
    # Its default step size is meant for the box [-5, 5]^d, so that is stretched onto the problem's.
    centre, unit = (objective.lower + objective.upper) / 2, (objective.upper - objective.lower) / 10
    c_maes.ModularCMAES(c_maes.Parameters(settings)).run(lambda z: objective(centre + unit * z))


def _dual_annealing(objective: Objective, seed: int) -> None:
    optimize.dual_annealing(objective, objective.bounds, rng=seed)


def _differential_evolution(objective: Objective, seed: int) -> None:
    optimize.differential_evolution(objective, objective.bounds, rng=seed)


def _pycma(objective: Objective, seed: int) -> None:
    import cma

    lower, upper = objective.lower, objective.upper
    start = np.random.default_rng(seed).uniform(lower, upper)
    options = {"bounds": [lower, upper], "seed": seed, "verbose": -9, "verb_log": 0}
    cma.fmin2(objective, start, 0.2 * (upper - lower).max(), options)


BITEOPT = Peer("BiteOpt", "fcmaes", _biteopt)
ARRDE = Peer("ARRDE", "minionpy", _arrde, plans_for_budget=True)
IPOP_CMA = Peer("IPOP-CMA-ES", "modcma", _ipop_cma)
DUAL_ANNEALING = Peer("dual_annealing", "scipy", _dual_annealing)
DIFFERENTIAL_EVOLUTION = Peer("differential_evolution", "scipy", _differential_evolution)
PYCMA = Peer("pycma", "cma", _pycma)
PEERS = (BITEOPT, ARRDE, IPOP_CMA, DUAL_ANNEALING, DIFFERENTIAL_EVOLUTION)
