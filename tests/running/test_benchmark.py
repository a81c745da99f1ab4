import numpy as np
import pandas as pd
import pytest

import bbselect as bb
from bbselect.errors import InputError
from bbselect.optimizers.registry import PORTFOLIO, built_in
from bbselect.problems.outliers import Outliers
from bbselect.problems.sampling import random_problem, rescaled_bbob
from bbselect.running.driver import run
from bbselect.running.recorders import HittingTimes
from bbselect.running.targets import FINAL_TARGET
from tests.driving import drive
from tests.libraries import needs_modcma

ENGINES = ["compiled", pytest.param("libraries", marks=needs_modcma)]
PROBLEMS = [random_problem(2, 3, 0, seed=5), random_problem(3, 7, 1, seed=5)]


@pytest.mark.parametrize("engine", ENGINES)
def test_one_row_a_run(engine):
    table = bb.benchmark(PROBLEMS, ["modcma", "modde"], runs=2, budget_factor=20, engine=engine)
    assert table[["problem", "algorithm", "run", "evaluations"]].to_numpy().tolist() == [
        [problem, algorithm, run, budget]
        for problem, budget in enumerate([40, 60])
        for algorithm in ("modcma", "modde")
        for run in range(2)
    ]
    assert set(table["engine"]) == {engine}
    assert table["aocc"].between(0, 1).all()


def test_a_run_depends_on_nothing_beside_it():
    small = bb.benchmark(PROBLEMS[1], "modcma", runs=2, budget_factor=100)
    large = bb.benchmark(PROBLEMS, ["GOMEA", "modcma"], runs=20, budget_factor=100)
    same = large.query("problem == 1 and algorithm == 'modcma' and run < 2")
    places = ["problem", "function", "function_name"]
    same, small = (it.drop(columns=places).reset_index(drop=True) for it in (same, small))
    pd.testing.assert_frame_equal(same, small, check_exact=True)


@pytest.mark.parametrize("name", PORTFOLIO)
def test_a_kernel_and_a_python_function_give_the_same_runs(name):
    optimizer, problem = built_in(name).load(), PROBLEMS[0]
    hits = HittingTimes(3, 300)
    run(problem, optimizer, 300, [1, 2, 3], [hits], FINAL_TARGET)
    plain, _ = drive(optimizer, problem, 2, 300, [1, 2, 3])
    for measure in ("aocc", "precision", "times"):
        np.testing.assert_array_equal(getattr(hits, measure), getattr(plain, measure))


@pytest.mark.parametrize("engine", ENGINES)
def test_outliers_mislead_the_optimizer_but_not_the_measure(engine):
    settings = {"runs": 3, "budget_factor": 200, "engine": engine}
    sphere = rescaled_bbob(2, 1, 1)
    clean = bb.benchmark(sphere, "modcma", **settings)
    misled = bb.benchmark(sphere, "modcma", outliers=Outliers(0.5, 1.0), **settings)
    assert misled["aocc"].mean() < clean["aocc"].mean() - 0.1
    assert (misled["precision"] > 0).all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"algorithms": ["modcmaa"]}, "Did you mean 'modcma'"),
        ({"engine": "fast"}, "Unknown engine 'fast'"),
        ({"seed": None}, "seed must be"),
        ({"outliers": 0.1}, "two shares"),
        ({"outliers": (5, 0)}, "two shares"),
        ({"runs": 0}, "runs must be"),
        ({"budget_factor": 2.5}, "budget_factor must be"),
        ({"budget_factor": 10**8}, "at most"),
        ({"problems": [sum]}, "is not a problem. Use bb.Problem"),
        ({"problems": sum}, "is not a problem. Use bb.Problem"),
        ({"problems": []}, "at least one problem"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(InputError, match=message):
        bb.benchmark(**{"problems": PROBLEMS, "algorithms": ["modcma"], **arguments})
