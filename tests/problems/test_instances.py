import ioh
import numpy as np
import pytest

from bbselect.problems.instances import Instance


@pytest.mark.parametrize("function", range(1, 25))
def test_optima_are_iohs(function):
    for instance, dimension in (1, 2), (5, 5), (100, 13):
        optimum = ioh.get_problem(function, instance, dimension).optimum
        ours = Instance(function, instance, dimension)
        np.testing.assert_allclose(ours.optimum, optimum.x, rtol=0, atol=1e-14)
        assert ours.optimal_value == optimum.y
