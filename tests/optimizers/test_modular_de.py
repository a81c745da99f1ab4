import numpy as np
import pytest

from bbselect.optimizers.de.modular import ModularDE
from tests.optimizers.modde_replay import OTHER_OPTIONS, ReplayedState, bbob, library_points
from tests.optimizers.replay import visited


@pytest.mark.parametrize(
    ("function", "dimension", "budget"),
    [(1, 2, 4000), (5, 3, 2000), (7, 5, 4000), (15, 5, 10_000), (21, 2, 4000), (8, 40, 1300)],
    ids=["converged", "on the bounds", "plateaus", "rugged", "peaks", "40d"],
)
def test_visits_the_very_points_of_modde(function, dimension, budget):
    objective = bbob(function, dimension)
    expected = library_points(ReplayedState(function), objective, dimension, budget)
    ours = visited(ModularDE(), objective, dimension, budget, seed=function)
    np.testing.assert_array_equal(ours, expected)


@pytest.mark.parametrize(("options", "start", "given"), OTHER_OPTIONS)
def test_visits_the_very_points_of_modde_with_other_options(options, start, given):
    run = bbob(15, 3), 3, 600
    expected = library_points(ReplayedState(1), *run, given, **options)
    np.testing.assert_array_equal(visited(ModularDE(**options, **start), *run, seed=1), expected)
