"""MA-BBOB problems: weighted geometric means of the 24 BBOB functions, as ioh defines them."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bbselect.arrays import Floats, Ints
from bbselect.errors import InputError
from bbselect.fingerprints import fingerprint
from bbselect.problems.box import Box
from bbselect.problems.instances import (
    FUNCTIONS,
    MAX_DIMENSION,
    MAX_INSTANCE,
    MIN_DIMENSION,
    whole_number,
)
from bbselect.problems.mixture import evaluate, mix
from bbselect.problems.protocol import Kernel, ProblemLike, as_numbers, evaluate_with


class ManyAffine(ProblemLike):
    """An MA-BBOB problem, with the values of `ioh.problem.ManyAffine`.

    Args:
        weights: One for each of the 24 BBOB functions, 0 to leave it out. They are used as given;
            when they sum to 1, the minimum is below 1e-8.
        instances: The BBOB instance of each function. Those of unused functions are ignored.
        optimum: Where the minimum is, in 2 to 40 dimensions. The search box is [-5, 5]^d.

    Examples:
        >>> weights = np.zeros(24)
        >>> weights[[0, 14]] = 0.5  # half sphere, half Rastrigin
        >>> problem = bb.ManyAffine(weights, instances=np.ones(24), optimum=[1.0, -2.0])
        >>> problem([1.0, -2.0]) < 1e-8
        True
        >>> problem(np.zeros((3, 2))).shape
        (3,)
    """

    def __init__(self, weights: ArrayLike, instances: ArrayLike, optimum: ArrayLike) -> None:
        self.weights = _checked_weights(weights)
        self.instances = _checked_instances(instances, self.weights)
        self.optimum = _checked_optimum(optimum)
        for array in self.weights, self.instances, self.optimum:
            array.flags.writeable = False

    @cached_property
    def key(self) -> str:
        """The fingerprint of everything that decides the values."""
        return fingerprint(self.weights, self.instances * (self.weights > 0), self.optimum)

    @property
    def box(self) -> Box:
        return Box.standard(len(self.optimum))

    @property
    def least_value(self) -> float:
        """Zero, because ioh treats the values as precisions. The true minimum is just above it."""
        return 0.0

    @cached_property
    def kernel(self) -> Kernel:
        return Kernel(evaluate, mix(self.weights, self.instances, self.optimum))

    def __call__(self, X: ArrayLike) -> Any:
        """Return the values (n,) of points (n, d), or the float of one point (d,).

        A point with a coordinate that is not finite has the value NaN.
        """
        return evaluate_with(self.kernel, X, self.dimension)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.weights, self.instances, self.optimum)

    def __repr__(self) -> str:
        functions = ", ".join(f"f{index + 1}" for index in np.flatnonzero(self.weights))
        return f"<ManyAffine of {functions} in {self.dimension}d>"


def _one_per_function(name: str, given: ArrayLike) -> Floats:
    numbers = as_numbers(name, given)
    if numbers.shape != (FUNCTIONS,):
        raise InputError(
            f"{name} must be {FUNCTIONS} numbers, one per BBOB function, "
            f"but have shape {numbers.shape}."
        )
    return numbers


def _checked_weights(given: ArrayLike) -> Floats:
    weights = _one_per_function("The weights", given)
    for function, weight in enumerate(weights.tolist(), 1):
        if not 0 <= weight < np.inf:
            raise InputError(f"The weight of f{function} must be finite and >= 0, not {weight}.")
    if not weights.any():
        raise InputError("The weights are all 0; at least one must be positive.")
    return weights


def _checked_instances(given: ArrayLike, weights: Floats) -> Ints:
    instances = _one_per_function("The instances", given)
    for index in np.flatnonzero(weights).tolist():
        whole_number(f"The instance of f{index + 1}", instances.item(index), 1, MAX_INSTANCE)
    # An unused function's instance may be anything, even NaN.
    return np.where(np.abs(instances) <= MAX_INSTANCE, instances, 0).astype(np.int64)


def _checked_optimum(given: ArrayLike) -> Floats:
    optimum = as_numbers("The optimum", given)
    if optimum.ndim != 1 or not MIN_DIMENSION <= len(optimum) <= MAX_DIMENSION:
        raise InputError(
            f"The optimum must be {MIN_DIMENSION} to {MAX_DIMENSION} numbers, one per dimension, "
            f"but has shape {optimum.shape}."
        )
    if not np.isfinite(optimum).all():
        raise InputError(f"The optimum must be finite, not {optimum.tolist()}.")
    return optimum
