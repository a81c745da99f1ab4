import ioh
import numpy as np
import pytest

from bbselect.errors import InputError
from bbselect.problems.instances import Instance, bbob_optimum


@pytest.mark.parametrize("function", range(1, 25))
def test_optima_are_iohs(function):
    for instance, dimension in (1, 2), (5, 5), (100, 13):
        optimum = ioh.get_problem(function, instance, dimension).optimum
        ours = bbob_optimum(function, instance, dimension)
        np.testing.assert_allclose(ours, optimum.x, rtol=0, atol=1e-14)
        assert Instance(function, instance, dimension).optimal_value == optimum.y


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [((25, 1, 2), "function"), ((1, 0, 2), "instance"), ((1, 1, 1), "dimension")],
)
def test_what_bbob_does_not_have_is_refused(arguments, cause):
    with pytest.raises(InputError, match=cause):
        bbob_optimum(*arguments)
