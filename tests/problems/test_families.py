import numpy as np
import pytest

from bbselect.errors import InputError
from bbselect.problems.box import LOWER, UPPER
from bbselect.problems.families.problem import FAMILIES, FamilyProblem

DIMENSIONS = [1, 2, 7, 40]
NUMBERS = range(20)


def points_in_the_box(dimension):
    """The centre, some corners, and random points."""
    random = np.random.default_rng(dimension)
    corners = random.choice([LOWER, UPPER], (4, dimension))
    return np.vstack([np.zeros(dimension), corners, random.uniform(LOWER, UPPER, (20, dimension))])


@pytest.mark.parametrize("dimension", DIMENSIONS)
@pytest.mark.parametrize("family", FAMILIES)
def test_values_depend_only_on_the_problem_and_the_point(family, dimension):
    points, seen = points_in_the_box(dimension), set()
    for number in NUMBERS:
        values = FamilyProblem(family, dimension, number)(points)
        again = FamilyProblem(family, dimension, number)
        np.testing.assert_array_equal([again(point) for point in points[::-1]], values[::-1])
        assert (np.isfinite(values) | (np.isnan(values) & (family == "failing"))).all()
        seen.add(values.tobytes())
    assert len(seen) == len(NUMBERS)


@pytest.mark.parametrize("dimension", DIMENSIONS)
@pytest.mark.parametrize("family", [name for name in FAMILIES if name != "pairs"])
def test_a_stated_least_value_is_reached_at_the_optimum_and_never_undercut(family, dimension):
    problems = [FamilyProblem(family, dimension, number) for number in NUMBERS]
    problems = [problem for problem in problems if problem.least_value is not None]
    assert problems
    steps = (
        np.random.default_rng(0).normal(size=(200, dimension)) * np.logspace(-9, 0, 200)[:, None]
    )
    for problem in problems:
        optimum = problem.kernel.data.optimum
        assert ((optimum >= LOWER) & (optimum <= UPPER)).all(), problem
        assert problem(optimum) == pytest.approx(problem.least_value, abs=1e-12), problem
        points = np.vstack([points_in_the_box(dimension), np.clip(optimum + steps, LOWER, UPPER)])
        assert np.nanmin(problem(points)) >= problem.least_value, problem


def test_the_least_energy_of_a_cluster_is_not_stated():
    assert {FamilyProblem("pairs", 7, number).least_value for number in NUMBERS} == {None}


@pytest.mark.parametrize(
    ("family", "dimension", "message"), [("block", 2, "blocks"), ("blocks", 0, "dimension")]
)
def test_a_problem_that_does_not_exist_is_refused(family, dimension, message):
    with pytest.raises(InputError, match=message):
        FamilyProblem(family, dimension, 0)
