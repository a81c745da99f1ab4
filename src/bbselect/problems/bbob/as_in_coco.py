"""BBOB with COCO's values. They differ from ioh's in one place: the lowest step of f7."""

from functools import cached_property

from bbselect.arrays import Floats
from bbselect.jit.decorators import lean_kernel
from bbselect.problems.bbob.problem import BBOB
from bbselect.problems.mixture import Mixture, evaluate, unmixed
from bbselect.problems.protocol import Kernel

_STEP_ELLIPSOID = 7
_SLOPE = 1e-5


def coco_bbob(function: int, instance: int, dimension: int) -> BBOB:
    """Return a problem of COCO's suite `bbob`, on the compiled engine."""
    kind = SlopedStepEllipsoid if function == _STEP_ELLIPSOID else BBOB
    return kind(function, instance, dimension)


class SlopedStepEllipsoid(BBOB):
    """f7, whose lowest step rises from the optimum by 1e-5 |ẑ₁|. In ioh it is flat."""

    @cached_property
    def kernel(self) -> Kernel:
        return Kernel(_evaluate_with_slope, unmixed(self._definition))


@lean_kernel
def _evaluate_with_slope(mixture: Mixture, points: Floats, values: Floats) -> None:
    """Every other step lies far above the slope, so the greater of the two values is COCO's."""
    evaluate(mixture, points, values)
    d, numbers, component = points.shape[1], mixture.numbers, mixture.components[0, 1]
    # The function's table follows its optimal value, penalty factor and optimum.
    first_row = component + 2 + d
    for row in range(len(points)):
        z1 = 0.0
        for j in range(d):
            z1 += numbers[first_row + j] * (points[row, j] - numbers[j])
        on_slope = numbers[component] + _SLOPE * abs(z1)
        if on_slope > values[row]:
            values[row] = on_slope
