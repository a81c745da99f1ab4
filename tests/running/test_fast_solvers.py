"""Own solvers that evaluate whole populations, or that are compiled with Numba."""

import numba
import numpy as np
import pandas as pd
import pytest

import bbselect as bb
from bbselect.problems.sampling import random_problem

PROBLEMS = [
    random_problem(2, 3, 0, seed=1),
    bb.Problem(lambda x: np.abs(x - 3).sum(), [0, 1], [4, 9]),
    bb.Problem(numba.njit(lambda x: np.abs(x - 3).sum()), [0, 1], [4, 9], optimum=0),
]


def shrink(objective, dimension, budget, seed, size=10, whole=False):
    """Free of random numbers, so that Python and Numba take the same steps."""
    best, radius = np.zeros(dimension), 2.0
    for generation in range(budget // size):
        angles = np.arange(size * dimension).reshape(size, dimension) * 2.4 + generation
        points = best + radius * (angles % 2 - 1)
        values = objective(points) if whole else np.array([objective(x) for x in points])
        best, radius = points[values.argmin()], radius * 0.6


COMPILED = numba.njit(shrink)


def runs_of(function, budget_factor=300, **options):
    settings = {name: options.pop(name) for name in ("size", "whole") if name in options}
    solver = bb.OwnSolver("mine", function, settings, **options)
    return bb.benchmark(PROBLEMS, solver, runs=2, budget_factor=budget_factor)


@pytest.mark.parametrize("size", [1, 10, 300])
@pytest.mark.parametrize(
    ("function", "whole"), [(shrink, True), (COMPILED, False), (COMPILED, True)]
)
def test_every_way_to_call_the_objective_gives_the_same_runs(function, whole, size):
    expected = runs_of(shrink, size=size)
    pd.testing.assert_frame_equal(runs_of(function, size=size, whole=whole), expected)


def endless(objective, dimension, budget, seed):
    while True:
        objective(np.random.uniform(-5, 5, (7, dimension)))  # noqa: NPY002


@pytest.mark.parametrize("function", [endless, numba.njit(endless)])
def test_a_population_is_cut_off_at_the_budget_only_with_leave(function):
    with pytest.raises(ValueError, match="asked for more than its 20 evaluations"):
        runs_of(function, 10)
    first, again = (runs_of(function, 10, may_overshoot=True) for _ in range(2))
    assert set(first["evaluations"]) == {20}
    assert first["aocc"].is_unique
    pd.testing.assert_frame_equal(first, again)


@numba.njit
def thorough(objective, dimension, budget, seed):
    for step in range(budget):
        objective(np.full(dimension, 2.5 + step // 4))


def test_a_compiled_solver_is_scored_up_to_the_last_target():
    problem = bb.Problem(lambda x: abs(x[0] - 3.5), -5, 5, optimum=0, dimension=2)
    (run,) = bb.benchmark(problem, thorough, runs=1, budget_factor=10).itertuples()
    assert (run.evaluations, run.precision, run.algorithm) == (5, 0, "thorough")


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda objective, d, budget, seed: objective(np.zeros(d + 1)), "number of coordinates"),
        (lambda objective, d, budget, seed: objective(np.zeros(d)), "returned after 1 of"),
        (lambda objective, d, budget, seed: pd.Series(), "TypingError"),
        (lambda objective, d: None, "it must take"),
    ],
)
def test_a_compiled_solvers_failure_is_named(function, message):
    with pytest.raises(ValueError, match=f"mine failed: .*{message}"):
        runs_of(numba.njit(function))


def fails_on_the_right(x):
    if x[0] > 0.5:
        raise ValueError("the simulation diverged")
    return x.sum()


@numba.njit
def search_and_catch(objective, dimension, budget, seed):
    for step in range(budget):
        try:  # noqa: SIM105  Numba has no `suppress`
            objective(np.full(dimension, step % 10 - 5.0))
        except Exception:
            pass


@pytest.mark.parametrize(
    ("f", "cause"),
    [(fails_on_the_right, "simulation diverged"), (numba.njit(fails_on_the_right), "caught it")],
)
def test_a_compiled_solver_cannot_hide_an_error_of_the_problem(f, cause):
    solver = bb.OwnSolver("catcher", search_and_catch, may_return_early=True)
    with pytest.raises(ValueError, match=cause):
        bb.benchmark(bb.Problem(f, 0, 1, dimension=2), solver, runs=1, budget_factor=100)
