"""What nevergrad does to the points and values of every optimizer that it drives."""

from bbselect.jit.decorators import inline
from bbselect.problems.box import LOWER, UPPER

LARGEST_LOSS = 5e20


@inline
def bounce(x: float) -> float:
    """Bring a coordinate into the box: reflect it once at the bound it crosses, then clip it."""
    nearest = min(max(x, LOWER), UPPER)
    return min(max(2.0 * nearest - x, LOWER), UPPER)


@inline
def clip_loss(value: float) -> float:
    """Replace NaN and huge values by `LARGEST_LOSS`, before the optimizer is told them."""
    return value if value < LARGEST_LOSS else LARGEST_LOSS
