import pickle
from concurrent.futures import ThreadPoolExecutor

import ioh
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bbselect.errors import InputError
from bbselect.problems.library import ioh_problem
from bbselect.problems.many_affine import ManyAffine
from bbselect.problems.mixture import evaluate

DIMENSIONS = [2, 3, 5, 10, 40]
ALL = range(1, 25)
TOLERANCE = 1e-9
# ioh adds an optimal value of up to 1000 and subtracts it again, which leaves steps this high.
ROUNDING_STEP = np.spacing(1000.0)


def make_problem(functions, dimension, seed=0):
    random = np.random.default_rng([seed, dimension, *functions])
    weights = np.zeros(24)
    weights[np.array(functions) - 1] = random.uniform(0.1, 1, len(functions))
    optimum = random.uniform(-5, 5, dimension)
    return ManyAffine(weights / weights.sum(), random.integers(1, 101, 24), optimum)


def cube(radius, dimension, count=20):
    return np.random.default_rng(0).uniform(-radius, radius, (count, dimension))


def assert_like_ioh(problem, points, tolerance=TOLERANCE):
    np.testing.assert_allclose(problem(points), ioh_problem(problem)(points), rtol=tolerance)


@pytest.mark.parametrize("dimension", DIMENSIONS)
@pytest.mark.parametrize("function", ALL)
def test_each_function_has_iohs_values(function, dimension):
    problem = make_problem([function], dimension)
    reference = ioh_problem(problem)
    far = np.vstack([cube(5, dimension), cube(20, dimension), problem.optimum + cube(1, dimension)])
    np.testing.assert_allclose(problem(far), reference(far), rtol=TOLERANCE)

    def unscaled(values):
        return 1e-8 * (np.array(values) / 1e-8) ** (reference.scale_factors[function - 1] / 10)

    near = problem.optimum + np.vstack([cube(r, dimension) for r in [*np.logspace(-12, -1, 12), 0]])
    np.testing.assert_allclose(
        unscaled(problem(near)), unscaled(reference(near)), rtol=TOLERANCE, atol=ROUNDING_STEP
    )


@pytest.mark.parametrize("function", [1, 2, 3, 5, 8, 15, 19, 24])
def test_iohs_rounding_steps_near_the_optimum_are_reproduced(function):
    problem = make_problem([function], 5)
    assert_like_ioh(problem, problem.optimum + np.vstack([cube(1e-6, 5), cube(1e-11, 5)]))


@pytest.mark.parametrize("dimension", DIMENSIONS)
@pytest.mark.parametrize("components", [2, 5, 24])
def test_mixtures_have_iohs_values(components, dimension):
    functions = np.random.default_rng(dimension).choice(ALL, components, replace=False)
    problem = make_problem(functions, dimension)
    assert_like_ioh(problem, np.vstack([cube(5, dimension), cube(20, dimension), problem.optimum]))
    assert_like_ioh(problem, problem.optimum + cube(1e-2, dimension), tolerance=1e-6)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    weights=st.dictionaries(st.integers(0, 23), st.floats(1e-3, 1), min_size=1, max_size=6),
    instance=st.integers(1, 200_000),
    optimum=st.lists(st.floats(-5, 5), min_size=2, max_size=8),
)
def test_any_weights_instance_and_optimum_give_iohs_values(weights, instance, optimum):
    problem = ManyAffine([weights.get(i, 0) for i in range(24)], [instance] * 24, optimum)
    assert_like_ioh(problem, cube(6, len(optimum)))


def test_a_component_keeps_its_own_optimum_when_asked():
    bbob = ioh.get_problem(1, 3, 2)
    problem = ManyAffine(np.eye(24)[0] * 1.1, [3] * 24, bbob.optimum.x)  # 1.1 undoes f1's scale
    points = cube(5, 2)
    np.testing.assert_allclose(problem(points), np.array(bbob(points)) - bbob.optimum.y)


@pytest.mark.parametrize("dimension", [2, 3, 5])
def test_a_value_does_not_depend_on_the_batch(dimension):
    problem, points = make_problem(ALL, dimension), cube(6, dimension, count=37)
    alone = [problem(point) for point in points]
    assert problem(points).tolist() == alone
    assert problem(points[::-1]).tolist() == alone[::-1]


@pytest.mark.parametrize("function", ALL)
@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_a_point_that_is_not_finite_gives_nan_and_spares_the_others(function, bad):
    problem = make_problem([function], 3)
    values = problem([[1, 2, 3], [1, bad, 3]])
    assert values[0] == problem([1, 2, 3])
    assert np.isnan(values[1])


def test_huge_points_have_large_finite_values():
    values = make_problem(ALL, 3)([[1e30, -1e30, 1e30], [1e300, 1e300, -1e300]])
    assert np.isfinite(values).all()
    assert (values > 1e6).all()


def test_the_kernel_writes_only_its_own_values():
    values = np.full(20, -1.0)
    evaluate(make_problem(ALL, 2).kernel.data, cube(5, 2, count=3), values[:3])
    assert (values[:3] > 0).all()
    assert (values[3:] == -1).all()


def test_any_kind_of_array_works_with_one_compilation():
    problem, whole = make_problem([3, 21], 2), np.arange(-4, 4).reshape(4, 2)
    frozen = whole.astype(float)
    frozen.flags.writeable = False
    expected = problem(whole.astype(float))
    strided = np.repeat(frozen, 2, axis=1)[:, ::2]
    for points in whole, whole.tolist(), frozen, np.asfortranarray(frozen), strided:
        np.testing.assert_array_equal(problem(points), expected)
    assert type(problem([1, 2])) is float
    assert problem(np.empty((0, 2))).shape == (0,)
    assert len(evaluate.signatures) == 1


def test_threads_can_share_a_problem():
    problem, batches = make_problem(ALL, 5), cube(5, 5, count=16_000).reshape(8, -1, 5)
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(problem, batches))
    np.testing.assert_array_equal(together, [problem(batch) for batch in batches])


def test_a_pickle_holds_only_the_definition():
    problem = make_problem(ALL, 10)
    value = problem(np.zeros(10))
    pickled = pickle.dumps(problem)
    assert len(pickled) < 1000
    assert pickle.loads(pickled)(np.zeros(10)) == value


def test_the_key_ignores_unused_instances_only():
    weights = np.eye(24)[0]
    problem = ManyAffine(weights, [7] * 24, [0, 1])
    assert problem.key == ManyAffine(weights, [7, np.nan, -1, *[0] * 21], [0, 1]).key
    assert problem.key != ManyAffine(weights, [8] * 24, [0, 1]).key
    assert problem.key != ManyAffine(weights, [7] * 24, [1, 0]).key
    assert problem.key != ManyAffine(weights / 2, [7] * 24, [0, 1]).key
    assert "kernel" not in vars(problem)


def test_the_definition_is_a_read_only_copy():
    optimum = np.zeros(2)
    problem = ManyAffine(np.ones(24), np.ones(24), optimum)
    optimum[0] = 1
    assert problem.optimum[0] == 0
    for array in problem.weights, problem.instances, problem.optimum:
        assert not array.flags.writeable


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"weights": [1] * 23}, "weights must be 24 numbers"),
        ({"weights": ["heavy"] * 24}, "weights must be an array of numbers"),
        ({"weights": [0] * 24}, "all 0"),
        ({"weights": [1, -1] * 12}, "weight of f2"),
        ({"weights": [np.nan] * 24}, "weight of f1"),
        ({"instances": 1}, "instances must be 24 numbers"),
        ({"instances": [1, 1, 0] * 8}, "instance of f3"),
        ({"instances": [1.5] * 24}, "whole number"),
        ({"instances": [10**7] * 24}, "from 1 to 200000"),
        ({"optimum": [0]}, "2 to 40"),
        ({"optimum": [0] * 41}, "2 to 40"),
        ({"optimum": [0, np.inf]}, "finite"),
    ],
)
def test_a_bad_definition_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        ManyAffine(**{"weights": [1] * 24, "instances": [1] * 24, "optimum": [0, 0], **change})


@pytest.mark.parametrize("points", [1.0, [1, 2, 3], [[1], [2]], [[[1, 2]]], [[1, 2], [3]], "x"])
def test_bad_points_are_refused(points):
    with pytest.raises(InputError, match="The points must"):
        make_problem([1], 2)(points)
