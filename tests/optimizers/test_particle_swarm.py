import nevergrad as ng
import numpy as np
import pytest

from bbselect.optimizers.particle_swarm import ParticleSwarm
from tests.optimizers import nevergrad_replay as library
from tests.optimizers.replay import visited


@pytest.mark.parametrize(
    ("function", "dimension", "budget"),
    [
        (library.rastrigin, 2, 4000),
        (library.rastrigin, 40, 200),
        (library.slope, 5, 1000),
        (library.terraces, 3, 600),
        (library.flat, 2, 200),
        (library.mostly_undefined, 2, 600),
    ],
)
def test_visits_the_points_of_nevergrad(function, dimension, budget):
    run = (function, dimension, budget, 1)
    expected = library.visited_by_nevergrad(ng.optimizers.ConfPSO(), *run)
    np.testing.assert_array_equal(visited(ParticleSwarm(), *run), expected)


@pytest.mark.parametrize(("popsize", "start", "given"), library.START_CASES)
def test_visits_the_points_of_nevergrad_with_other_options(popsize, start, given):
    run, options = (library.rastrigin, 2, 300, 1), {"omega": 0.4, "phip": 2.0, "phig": 0.7}
    configuration = ng.optimizers.ConfPSO(popsize=popsize, **options)
    expected = library.visited_by_nevergrad(configuration, *run, given)
    optimizer = ParticleSwarm(popsize=popsize, **options, **start)
    np.testing.assert_array_equal(visited(optimizer, *run), expected)
