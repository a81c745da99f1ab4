import nevergrad as ng
import numpy as np
import pytest

from bbselect.optimizers.de.current_to_best import OPTIMIZER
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
    np.testing.assert_array_equal(visited(OPTIMIZER, *run), expected)
