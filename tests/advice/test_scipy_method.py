import pytest
import scipy.optimize

import bbselect as bb
from bbselect.errors import InputError
from tests.advice.functions import valley


@pytest.mark.parametrize(
    "kind", [lambda pairs: pairs, lambda p: scipy.optimize.Bounds(*zip(*p, strict=True))]
)
def test_it_is_a_method_of_scipy(kind):
    result = scipy.optimize.minimize(
        lambda x, shift: valley(x - shift),
        [9, 0, 2],
        args=(1,),
        bounds=kind([(0, 3), (0, 3), (2, 2)]),
        method=bb.scipy_method,
        options={"maxfev": 300, "seed": 4},
    )
    direct = bb.minimize(lambda x: valley(x - 1), [0, 0, 2], [3, 3, 2], 300, x0=[3, 0, 2], seed=4)
    assert result.history.equals(direct.history)


def test_scipy_is_told_what_the_method_cannot_do():
    def solve(**arguments):
        return scipy.optimize.minimize(valley, [0, 0], method=bb.scipy_method, **arguments)

    for bounds in None, [(0, None), (0, 1)], scipy.optimize.Bounds(0):
        with pytest.raises(InputError, match="finite limits"):
            solve(bounds=bounds)
    with pytest.raises(InputError, match="bounds only"):
        solve(bounds=[(0, 1)] * 2, constraints={"type": "eq", "fun": sum})
    with pytest.warns(scipy.optimize.OptimizeWarning, match="maxiter, tol"):
        solve(bounds=[(0, 1)] * 2, tol=1e-3, options={"maxiter": 3, "budget": 5})
