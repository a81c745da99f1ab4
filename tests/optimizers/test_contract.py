"""What holds for every optimizer of the study, on both engines."""

import threading
from itertools import product

import numpy as np
import pytest

from bbselect.optimizers.registry import PORTFOLIO, built_in
from tests.driving import drive
from tests.libraries import needs_modcma

DIMENSION = 3
BUDGET = 130

pytestmark = pytest.mark.parametrize(
    ("name", "engine"),
    [
        pytest.param(*case, marks=needs_modcma if case == ("modcma", "libraries") else ())
        for case in product([*PORTFOLIO, "modde"], ["compiled", "libraries"])
    ],
)


def bumpy(x):
    return 1.0 + np.sum((x - 1.3) ** 2 + np.sin(3 * x) ** 2)


def run(name, engine, function, budget=BUDGET, seeds=(1,), dimension=DIMENSION):
    """The runs' progress, and every point that the function was asked."""
    return drive(built_in(name, engine).load(), function, dimension, budget, seeds)


@pytest.mark.parametrize("budget", [1, 5, BUDGET])
def test_spends_the_budget_exactly(name, engine, budget):
    progress, points = run(name, engine, bumpy, budget)
    assert progress.evaluations[0] == len(points) == budget
    assert progress.precision[0] == min(map(bumpy, points))


def test_stays_in_the_box_when_pulled_out(name, engine):
    _, points = run(name, engine, lambda x: 100.0 - x.sum(), budget=300)
    assert 4 < points.max() <= 5
    assert points.min() >= -5


def test_same_seed_same_points(name, engine):
    _, first = run(name, engine, bumpy)
    np.random.seed(99)  # noqa: NPY002
    _, second = run(name, engine, bumpy)
    np.testing.assert_array_equal(first, second)


def test_another_seed_other_points(name, engine):
    # On a flat function even the deterministic methods soon restart, at random.
    first, second = (
        run(name, engine, lambda _: 1.0, 2500 if name == "RCobyla" else 60, [seed], 2)[1]
        for seed in (1, 2)
    )
    assert not np.array_equal(first, second)


def test_a_run_does_not_depend_on_its_neighbours(name, engine):
    alone, _ = run(name, engine, bumpy, seeds=[7])
    together, _ = run(name, engine, bumpy, seeds=[3, 7, 5])
    assert (alone.aocc[0], alone.precision[0]) == (together.aocc[1], together.precision[1])


@pytest.mark.parametrize(("value", "aocc"), [(1.0, 0.2), (np.nan, 0.0), (np.inf, 0.0)])
def test_survives_a_function_without_information(name, engine, value, aocc):
    progress, points = run(name, engine, lambda _: value)
    assert progress.evaluations[0] == BUDGET
    assert progress.aocc[0] == pytest.approx(aocc)
    assert (np.abs(points) <= 5).all()


def test_stops_at_the_last_target(name, engine):
    values = iter([1.0] * 9)
    progress, _ = run(name, engine, lambda _: next(values, 1e-9))
    assert progress.evaluations[0] == progress.times[0, -1] == 10


def test_an_error_in_the_function_comes_out_and_leaves_no_thread(name, engine):
    threads, values = set(threading.enumerate()), [3.0, 2.0, 1.0]
    with pytest.raises(IndexError):
        run(name, engine, lambda _: values.pop())
    assert set(threading.enumerate()) <= threads


def test_leaves_no_thread(name, engine):
    threads = set(threading.enumerate())
    run(name, engine, bumpy, budget=20)
    assert set(threading.enumerate()) <= threads
