"""Every kind of problem goes the same way through `bb.benchmark`."""

import math
from contextlib import suppress

import cocoex
import ioh
import numba
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bbselect as bb
from bbselect.formats.logs.folders import read_result_folders
from bbselect.optimizers.registry import BUILT_IN
from bbselect.running.runs import final_target
from bbselect.running.targets import FINAL_TARGET, HITTING_TIME_COLUMNS, TARGETS

LOWER, UPPER = np.array([0.1, -3e4]), np.array([0.7, 1e5])


def tilted(x):
    """Its least value in the box is 7, at the upper bound of the first coordinate."""
    return 7 + (0.7 - x[0]) + (x[1] / 1e4 - 2) ** 2


JITTED = numba.njit(tilted)


@pytest.mark.parametrize("function", range(1, 25))
@pytest.mark.parametrize("dimension", [2, 7, 40])
def test_bbob_has_iohs_values(function, dimension):
    (ours,), theirs = (
        bb.suite("bbob", dimension, function, 3),
        ioh.get_problem(function, 3, dimension),
    )
    points = np.random.default_rng(function).uniform(-6, 6, (40, dimension))
    np.testing.assert_allclose(ours(points), theirs(points), rtol=1e-9, atol=1e-9)
    assert ours.least_value == theirs.optimum.y
    assert ours(theirs.optimum.x) - ours.least_value < FINAL_TARGET


@pytest.mark.parametrize("name", [*BUILT_IN, "Nelder-Mead", "BFGS"])
def test_a_function_is_minimised_in_its_own_box_and_never_outside(name):
    seen = []
    problem = bb.Problem(lambda x: seen.append(x.copy()) or tilted(x), LOWER, UPPER, optimum=7)
    runs = bb.benchmark(problem, name, runs=3, budget_factor=300)
    assert ((seen >= LOWER) & (seen <= UPPER)).all()
    assert runs["precision"].min() < 0.05
    assert runs["best_value"].tolist() == [tilted(x) for x in runs["best_point"]]
    assert (runs["precision"] == runs["best_value"] - 7).all()


@pytest.mark.parametrize("name", BUILT_IN)
def test_one_coordinate_is_enough(name):
    problem = bb.Problem(lambda x: abs(x[0] - 2), [0], [3], optimum=0)
    runs = bb.benchmark(problem, name, runs=3, budget_factor=500, outliers=(0.01, 0.0))
    assert runs["precision"].median() < 0.01


@pytest.mark.parametrize("name", ["modcma", "MultiBFGS", "ConfiguredPSO"])
def test_plain_vectorized_and_compiled_functions_give_the_same_runs(name):
    def many(X):
        return np.array([tilted(x) for x in X])

    many.__name__ = "tilted"
    plain, *others = (
        bb.benchmark(bb.Problem(f, LOWER, UPPER, 7, vectorized=f is many), name, 4, 100)
        for f in (tilted, many, JITTED)
    )
    for other in others:
        pd.testing.assert_frame_equal(other, plain, check_exact=True)


def test_without_an_optimum_precision_is_measured_against_the_best_run():
    values = []
    problem = bb.Problem(lambda x: values.append(tilted(x) - 99) or values[-1], LOWER, UPPER)
    runs = bb.benchmark(problem, ["ConfiguredPSO", "modde"], 1, 150, history=True)
    assert set(runs["reference"]) == {"best found"}
    assert set(runs["reference_value"]) == {min(values)}
    for (_, run), own in zip(runs.iterrows(), np.reshape(values, (2, 300)), strict=True):
        precisions = np.minimum.accumulate(own) - min(values)
        aocc = np.mean(1 - (np.log10(np.clip(precisions, 1e-8, 1e2)) + 8) / 10)
        hits = [next(iter(np.flatnonzero(precisions <= t) + 1), np.inf) for t in TARGETS]
        assert run["aocc"] == pytest.approx(aocc, abs=1e-12)
        assert run[HITTING_TIME_COLUMNS].tolist() == hits
        best = pd.Series(own, range(1, 301)).cummin().drop_duplicates()
        assert run["history"].to_dict() == best.to_dict()


@pytest.mark.parametrize("offset", [1e9, -1e12, 2.0**40, 1e17])
def test_rounding_at_a_large_offset_earns_no_target(offset):
    exact = []
    problem = bb.Problem(lambda x: exact.append(x @ x) or exact[-1] + offset, -4, 5, dimension=2)
    with pytest.warns(RuntimeWarning, match="no finer precision"):
        runs = bb.benchmark(problem, ["modde", "ConfiguredPSO"], 1, 500)
    assert runs["precision"].min() == math.ulp(offset)
    for (_, run), own in zip(runs.iterrows(), np.reshape(exact, (2, -1)), strict=True):
        hits = run[HITTING_TIME_COLUMNS].to_numpy(float)
        is_hit = np.isfinite(hits)
        assert is_hit.any()
        assert (own[hits[is_hit].astype(int) - 1] - min(exact) <= TARGETS[is_hit]).all()


@pytest.mark.parametrize("failure", [np.nan, np.inf, -np.inf])
@pytest.mark.parametrize("optimum", [None, 0])
def test_a_failed_point_is_never_the_best(failure, optimum):
    half = bb.Problem(
        lambda x: failure if x[0] < 0 else abs(x - 1).sum(), -2, 2, optimum, dimension=2
    )
    never = bb.Problem(lambda x: failure, -2, 2, optimum, dimension=2)
    runs = bb.benchmark([half, never], "modcma", runs=1, budget_factor=200)
    assert 0 <= runs["best_value"][0] < 1e-3
    assert (runs["aocc"][1], runs["precision"][1]) == (0, np.inf)


def test_a_wrong_optimum_is_noticed():
    with pytest.raises(ValueError, match=r"below its stated optimum of 7\.5"):
        bb.benchmark(bb.Problem(tilted, LOWER, UPPER, optimum=7.5), "modcma", runs=2)


def forgiving(objective, dimension, budget, seed):
    for _ in range(budget):
        with suppress(Exception):
            objective(np.full(dimension, 4.0))


@pytest.mark.parametrize(
    "optimizer",
    ["modde", "BFGS", bb.OwnSolver("mine", forgiving, may_overshoot=True, may_return_early=True)],
)
@pytest.mark.parametrize("compile_it", [lambda f: f, numba.njit])
def test_an_error_in_the_function_comes_out_as_it_is(compile_it, optimizer):
    def f(x):
        if x[0] > 0.35:
            raise ArithmeticError("too far")
        return x[0]

    with pytest.raises(ArithmeticError, match="too far"):
        bb.benchmark(bb.Problem(compile_it(f), LOWER, UPPER), optimizer)


@pytest.mark.parametrize(
    ("f", "message"),
    [
        (lambda x: None, "must return one number, not None"),
        (lambda x: x, "must return one number"),
        (lambda x: "1", "must return one number"),
        (numba.njit(lambda x: x), "Numba cannot compile <lambda>"),
    ],
)
def test_a_function_that_returns_no_number_is_named(f, message):
    with pytest.raises(ValueError, match=message):
        bb.benchmark(bb.Problem(f, LOWER, UPPER), "modde")


def test_the_key_follows_the_content():
    def shifted(by):
        return lambda x: x[0] + by

    functions = [shifted(1), shifted(2), lambda x: x[0], lambda x: x[1], lambda x: math.sin(x[1])]
    functions += [eval("lambda x: A * x[0]", {"A": a}) for a in (1, 2)]
    assert len({bb.Problem(f, LOWER, UPPER).key for f in functions}) == len(functions)
    assert bb.Problem(shifted(1), LOWER, UPPER).key == bb.Problem(shifted(1), LOWER, UPPER).key


def test_iohs_logger_sees_the_runs_that_we_report(tmp_path):
    problem = ioh.get_problem(8, 2, 3)
    logger = ioh.logger.Analyzer(root=str(tmp_path), folder_name="log")
    problem.attach_logger(logger)
    runs = bb.benchmark(problem, "modcma", runs=3, budget_factor=1000)
    logger.close()
    logged = read_result_folders(tmp_path / "log")
    columns = ["evaluations", *HITTING_TIME_COLUMNS]
    np.testing.assert_array_equal(runs[columns], logged[columns])
    assert runs["evaluations"].min() < 3000


def test_an_ioh_function_with_bounds_is_not_evaluated_outside():
    problem = ioh.wrap_problem(np.sum, "slope", dimension=2, lb=0, ub=1)
    runs = bb.benchmark(problem, ["modcma", "BFGS", "Nelder-Mead"], runs=1, budget_factor=100)
    assert set(runs["reference_value"]) == {0}


def test_a_point_that_is_no_number_fails_without_reaching_the_function():
    def solve(objective, dimension, budget, seed):
        assert np.isnan(objective([np.nan, 5.0]))
        objective([0.0, 0.0])

    seen = []
    problem = bb.Problem(lambda x: seen.append(x) or -x[1], 0, 1, dimension=2)
    assert bb.benchmark(problem, solve, runs=1, budget_factor=1)["best_value"][0] == -0.5
    assert np.isfinite(seen).all()


def test_a_maximised_ioh_problem_is_negated():
    problem = ioh.wrap_problem(
        lambda x: 5 - np.abs(x).sum(),
        "peak",
        dimension=2,
        optimization_type=ioh.OptimizationType.MAX,
        lb=-100,
        ub=50,
    )
    (run,) = bb.benchmark(problem, "modcma", runs=1, budget_factor=500).itertuples()
    assert (run.best_value, run.reference) == (pytest.approx(-5), "best found")


def test_a_cocoex_suite_gives_the_runs_of_our_own_bbob():
    suite = cocoex.Suite("bbob", "instances: 2", "dimensions: 3 function_indices: 1,2")
    theirs = bb.benchmark(suite, "modcma", runs=2, budget_factor=50)
    ours = bb.benchmark(bb.suite("bbob", 3, [1, 2], 2), "modcma", runs=2, budget_factor=50)
    np.testing.assert_allclose(theirs["aocc"], ours["aocc"], rtol=1e-9)
    with pytest.raises(ValueError, match="has been freed"):
        bb.benchmark(list(suite), "modcma")
    with pytest.raises(ValueError, match="noise-free values"):
        bb.benchmark(cocoex.Suite("bbob-noisy", "instances: 1", "")[0], "modcma")
    with pytest.raises(ValueError, match="no constraints"):
        bb.benchmark(cocoex.Suite("bbob-constrained", "instances: 1", "")[0], "modcma")


@given(st.floats(-1e12, 1e12))
def test_the_final_target_is_a_precision_of_1e_minus_8(least):
    assert 0 <= final_target(least) - least <= FINAL_TARGET
