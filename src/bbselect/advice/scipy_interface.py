"""`bb.scipy_method`: `minimize` as a method of `scipy.optimize.minimize`."""

import inspect
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import Bounds, OptimizeWarning

from bbselect.advice.history import Result
from bbselect.advice.minimization import minimize
from bbselect.arrays import Floats
from bbselect.errors import InputError, listing
from bbselect.problems.protocol import as_numbers

_OPTIONS = set(inspect.signature(minimize).parameters) - {"f", "lower", "upper", "x0"}
_BUDGET_NAMES = ("budget", "maxfev", "maxfun")
_NOT_NEEDED = {"jac", "hess", "hessp", "disp"}


def scipy_method(
    fun: Callable[..., Any],
    x0: ArrayLike,
    args: tuple[Any, ...] = (),
    bounds: Any = None,
    constraints: Any = (),
    **options: Any,
) -> Result:
    """Run `bb.minimize` when it is given to `scipy.optimize.minimize` as the `method`.

    Args:
        fun: Is called as `fun(x, *args)`. Derivatives are not used.
        x0: The start. It is moved into the bounds, as SciPy's own methods move it.
        args: Further arguments of `fun`.
        bounds: A `Bounds`, or a pair for each coordinate. All must be finite.
        constraints: Must be empty.
        options: Any arguments of `bb.minimize`. `maxfev` and `maxfun` also set the budget.

    Examples:
        >>> from scipy.optimize import minimize, rosen
        >>> bounds, options = [(-2, 2), (-2, 2)], {"maxfev": 1500}
        >>> result = minimize(rosen, [0, 0], bounds=bounds, method=bb.scipy_method, options=options)
        >>> result.x.round(3), result.nfev
        (array([1., 1.]), 1500)
    """
    if constraints:
        raise InputError("This method takes bounds only. Add a penalty to fun for each constraint.")
    start = as_numbers("x0", x0).ravel()
    lower, upper = _limits(bounds, len(start))
    budgets = [budget for name in _BUDGET_NAMES if (budget := options.pop(name, None)) is not None]
    if len(budgets) > 1:
        raise InputError(f"Give only one of the options {listing(_BUDGET_NAMES)}.")
    if ignored := sorted(options.keys() - _OPTIONS - _NOT_NEEDED):
        warnings.warn(
            f"Unknown solver options: {listing(ignored)}. The run ends by `maxfev` or `target`.",
            OptimizeWarning,
            stacklevel=3,
        )
    known = {name: options[name] for name in options.keys() & _OPTIONS}
    if budgets:
        known["budget"] = budgets[0]
    f = (lambda x: fun(x, *args)) if args else fun
    return minimize(f, lower, upper, x0=np.clip(start, lower, upper), **known)


def _limits(bounds: Any, dimension: int) -> Floats:
    """Return the lower and the upper bounds as the rows of an array (2, d)."""
    pairs = np.column_stack([bounds.lb, bounds.ub]) if isinstance(bounds, Bounds) else bounds
    limits = as_numbers("bounds", pairs)  # None becomes NaN
    if not np.isfinite(limits).all():
        raise InputError("This method needs `bounds`, with finite limits for every coordinate.")
    if limits.shape not in [(1, 2), (dimension, 2)]:
        raise InputError(
            f"bounds must hold a pair (lower, upper) for each of x0's {dimension} coordinate(s)."
        )
    return np.broadcast_to(limits, (dimension, 2)).T
