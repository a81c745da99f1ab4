"""Optimizers of nevergrad's registry, of each kind that needs a repair."""

import threading
from functools import partial

import nevergrad as ng
import numpy as np
import pytest

from bbselect.optimizers.libraries.nevergrad_solver import solve
from tests.driving import drive

pytestmark = pytest.mark.filterwarnings("ignore")


def ellipsoid(x):
    return 1.0 + float(np.sum([1, 3] * (x - 0.4) ** 2))


def visited(name, budget=50, seed=1, function=ellipsoid):
    return drive(partial(solve, name=name), function, 2, budget, [seed])[1]


@pytest.mark.parametrize(("name", "budget"), [("MetaModel", 50), ("NGOpt", 400)])
def test_a_meta_model_finds_the_optimum_of_a_quadratic(name, budget):
    points = visited(name, budget)
    assert len(points) == budget
    assert min(map(ellipsoid, points)) < 1 + 1e-8


@pytest.mark.parametrize("name", ["CmaFmin2", "MultiDS", "Carola10", "NLOPT_GN_CRS2_LM"])
def test_the_seed_decides_the_run(name):
    pytest.importorskip("nlopt" if "NLOPT" in name else "cma")
    np.testing.assert_array_equal(visited(name), visited(name))
    assert not np.array_equal(visited(name), visited(name, seed=2))


@pytest.mark.parametrize("name", ["RBFGS", "RPowell", "DE"])
def test_the_points_are_those_of_plain_nevergrad(name):
    space = ng.p.Array(shape=(2,)).set_bounds(-5, 5)
    space.random_state.seed(2)  # the driver adds 1
    expected = []
    ng.optimizers.registry[name](space, 120).minimize(lambda x: expected.append(x) or ellipsoid(x))
    np.testing.assert_array_equal(visited(name, 120), expected)


@pytest.mark.parametrize("name", ["ChainDiagonalCMAPowell", "NGOpt", "Carola2"])
def test_nested_optimizers_leave_no_thread(name):
    before = set(threading.enumerate())
    visited(name)
    values = iter(range(200, 155, -1))
    with pytest.raises(StopIteration):
        visited(name, function=lambda _: next(values))
    assert set(threading.enumerate()) <= before


def test_an_optimizer_that_would_wait_for_ever_fails():
    with pytest.raises(ng.errors.NevergradError, match="without telling"):
        visited("NgDS3")
