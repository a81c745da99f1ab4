"""Problems in the paper's proportions, from a seed that no study uses."""

from bbselect.problems.instances import FUNCTIONS
from bbselect.problems.many_affine import ManyAffine
from bbselect.problems.sampling import random_problem

_SEED = 2024
# The paper has ten times as many problems with each of 2 to 5 components as with each of 6 to 24.
_COMPONENTS = sorted([*range(2, 6)] * 10 + [*range(6, FUNCTIONS + 1)])


def paper_mix(dimension: int, count: int = len(_COMPONENTS)) -> list[ManyAffine]:
    """Evenly spaced through the paper's numbers of components."""
    places = (int((number + 0.5) * len(_COMPONENTS) / count) for number in range(count))
    return [
        random_problem(dimension, _COMPONENTS[place], number, _SEED)
        for number, place in enumerate(places)
    ]
