import nevergrad as ng
import numpy as np
import pytest

from bbselect.optimizers.de.current_to_best import DifferentialEvolution
from tests.optimizers import nevergrad_replay as library
from tests.optimizers.replay import visited


@pytest.mark.parametrize(
    ("function", "dimension", "budget"),
    [
        (library.rastrigin, 2, 4000),
        (library.rastrigin, 40, 200),
        (library.slope, 5, 3000),
        (library.terraces, 3, 2200),
        (library.flat, 2, 1200),
        (library.mostly_undefined, 2, 1200),
    ],
)
def test_visits_the_points_of_nevergrad(function, dimension, budget):
    run = (function, dimension, budget, 1)
    expected = library.visited_by_nevergrad(ng.families.DifferentialEvolution(), *run)
    np.testing.assert_array_equal(visited(DifferentialEvolution(), *run), expected)


@pytest.mark.parametrize(("popsize", "start", "given"), library.START_CASES)
def test_visits_the_points_of_nevergrad_with_other_options(popsize, start, given):
    run, options = (library.rastrigin, 2, 300, 1), {"F1": 0.4, "F2": 1.1, "crossover": 0.9}
    configuration = ng.families.DifferentialEvolution(popsize=popsize, **options)
    expected = library.visited_by_nevergrad(configuration, *run, given)
    optimizer = DifferentialEvolution(popsize=popsize, **options, **start)
    np.testing.assert_array_equal(visited(optimizer, *run), expected)
