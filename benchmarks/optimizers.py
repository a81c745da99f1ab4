"""Three optimizers against their fastest compiled peers on ioh, per evaluation, objective included.

The peers call ioh directly, without our adapters. Time is per evaluation because the same
algorithm in another library restarts and stops at other moments.
"""

import time
from collections.abc import Callable
from functools import partial

import gomea
import ioh
import nlopt
import numpy as np
from modcma import c_maes

import bbselect as bb
from bbselect.problems.library import ioh_problem
from bbselect.running.targets import FINAL_TARGET
from benchmarks.comparison import Comparison, cpu_seconds
from benchmarks.problems import paper_mix

TARGET = 3
BUDGET_FACTOR = 2000
PROBLEMS_BY_DIMENSION = {2: 30, 5: 20, 10: 6, 20: 3}


def _c_maes(function: ioh.problem.ManyAffine, dimension: int, budget: int) -> None:
    c_maes.utils.set_seed(1)
    settings = c_maes.parameters.Settings(
        dimension, target=FINAL_TARGET, budget=budget, sigma0=2.0, x0=np.zeros(dimension)
    )
    c_maes.ModularCMAES(settings).run(function)


def _gomea(function: ioh.problem.ManyAffine, dimension: int, budget: int) -> None:
    class Fitness(gomea.fitness.BBOFitnessFunctionRealValued):
        def objective_function(self, _index: int, variables: np.ndarray) -> float:
            return function(variables)

    fitness, linkage = Fitness(dimension, value_to_reach=FINAL_TARGET), gomea.linkage.Univariate()
    gomea.RealValuedGOMEA(
        fitness=fitness, linkage_model=linkage, max_number_of_evaluations=budget, random_seed=1
    ).run()


def _nlopt(function: ioh.problem.ManyAffine, dimension: int, budget: int) -> None:
    random = np.random.default_rng(1)
    while (left := budget - function.state.evaluations) > 0:
        optimizer = nlopt.opt(nlopt.LN_COBYLA, dimension)
        optimizer.set_min_objective(lambda x, _gradient: function(x))
        optimizer.set_initial_step(1.0)
        optimizer.set_xtol_abs(1e-12)
        optimizer.set_maxeval(left)
        optimizer.set_exceptions_enabled(False)
        optimizer.optimize(random.normal(size=dimension))


PEERS: dict[str, tuple[str, Callable[[ioh.problem.ManyAffine, int, int], None]]] = {
    "modcma": ("modcma's C++", _c_maes),
    "GOMEA": ("gomea", _gomea),
    "RCobyla": ("nlopt", _nlopt),
}


def _compare(algorithm: str, dimension: int, count: int) -> Comparison:
    problems = paper_mix(dimension, count)
    ours = partial(bb.benchmark, problems, algorithm, budget_factor=BUDGET_FACTOR)
    our_evaluations = ours()["evaluations"].sum()
    peer, run_peer = PEERS[algorithm]
    functions = [ioh_problem(problem) for problem in problems]
    start = time.process_time()
    for function in functions:
        run_peer(function, dimension, BUDGET_FACTOR * dimension)
    peer_seconds = time.process_time() - start
    return Comparison(
        job=f"{algorithm}, {dimension}d, per evaluation",
        peer=peer,
        our_seconds=cpu_seconds(ours, repeats=1) / our_evaluations,
        peer_seconds=peer_seconds / sum(function.state.evaluations for function in functions),
        target=TARGET,
    )


def measure() -> list[Comparison]:
    return [
        _compare(algorithm, dimension, count)
        for algorithm in PEERS
        for dimension, count in PROBLEMS_BY_DIMENSION.items()
    ]
