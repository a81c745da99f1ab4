"""The inverse of the normal distribution function: Wichura (1988), Algorithm AS 241."""

import math

from bbselect.jit.decorators import inline, routine

# Each is a ratio of two polynomials, with the coefficients of the highest power first.
# fmt: off
_CENTRE = (
    (2.5090809287301227e3, 3.3430575583588128e4, 6.7265770927008701e4, 4.5921953931549871e4,
     1.3731693765509461e4, 1.9715909503065514e3, 1.3314166789178438e2, 3.3871328727963666),
    (5.2264952788528546e3, 2.8729085735721943e4, 3.9307895800092711e4, 2.1213794301586596e4,
     5.3941960214247511e3, 6.8718700749205791e2, 4.2313330701600911e1, 1.0),
)
_TAIL = (
    (7.7454501427834141e-4, 2.2723844989269185e-2, 2.4178072517745061e-1, 1.2704582524523684,
     3.6478483247632046, 5.7694972214606914, 4.6303378461565453, 1.4234371107496836),
    (1.0507500716444168e-9, 5.4759380849953449e-4, 1.5198666563616457e-2, 1.4810397642748007e-1,
     6.8976733498510000e-1, 1.6763848301838038, 2.0531916266377588, 1.0),
)
# fmt: on
SMALLEST_TAIL = math.exp(-25)  # where the second ratio ends, at 6.7 standard deviations


@routine
def normal_quantile(p: float) -> float:
    """Return the quantile of p in [0, 1]. A tail below `SMALLEST_TAIL` counts as that."""
    offset = p - 0.5
    if abs(offset) <= 0.425:
        return offset * _ratio(_CENTRE, 0.180625 - offset * offset)
    depth = math.sqrt(-math.log(max(min(p, 1 - p), SMALLEST_TAIL)))
    return math.copysign(_ratio(_TAIL, depth - 1.6), offset)


@inline
def _ratio(polynomials: tuple[tuple[float, ...], tuple[float, ...]], x: float) -> float:
    above, below = 0.0, 0.0
    for k in range(len(polynomials[0])):
        above, below = above * x + polynomials[0][k], below * x + polynomials[1][k]
    return above / below
