"""A BBOB function with its own values, on the compiled engine."""

from functools import cached_property
from typing import Any

from numpy.typing import ArrayLike

from bbselect.problems.box import Box
from bbselect.problems.instances import (
    FUNCTIONS,
    MAX_DIMENSION,
    MAX_INSTANCE,
    MIN_DIMENSION,
    Instance,
    whole_number,
)
from bbselect.problems.mixture import evaluate, unmixed
from bbselect.problems.protocol import Kernel, ProblemLike, coco_key, evaluate_with


class BBOB(ProblemLike):
    """One instance of one of the 24 functions, with ioh's values. `as_in_coco` has COCO's."""

    def __init__(self, function: int, instance: int, dimension: int) -> None:
        self.function = whole_number("A BBOB function", function, 1, FUNCTIONS)
        self.instance = whole_number("An instance", instance, 1, MAX_INSTANCE)
        dimension = whole_number("The dimension", dimension, MIN_DIMENSION, MAX_DIMENSION)
        self._definition = Instance(self.function, self.instance, dimension)

    @property
    def box(self) -> Box:
        return Box.standard(self._definition.dimension)

    @property
    def name(self) -> str:
        return f"f{self.function}"

    @property
    def key(self) -> str:
        return coco_key("bbob", self.function, self.dimension, self.instance)

    @cached_property
    def least_value(self) -> float:
        return self._definition.optimal_value

    @cached_property
    def kernel(self) -> Kernel:
        return Kernel(evaluate, unmixed(self._definition))

    def __call__(self, X: ArrayLike) -> Any:
        return evaluate_with(self.kernel, X, self.dimension)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.function, self.instance, self.dimension)

    def __repr__(self) -> str:
        return f"<BBOB f{self.function}, instance {self.instance}, in {self.dimension}d>"
