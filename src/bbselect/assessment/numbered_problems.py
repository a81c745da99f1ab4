"""MA-BBOB as a benchmark suite, whose problems have a function number and an instance number."""

from collections.abc import Iterable, Mapping
from itertools import product

from bbselect.assessment.function_groups import FIRST_MIXTURE
from bbselect.problems.many_affine import ManyAffine
from bbselect.problems.sampling import random_problem, rescaled_bbob

MA_BBOB = "ma-bbob"


def numbered_problems(
    dimension: int,
    functions: Iterable[int],
    instances: Iterable[int],
    mixtures: Mapping[int, int],
    seed: int,
) -> dict[str, ManyAffine]:
    """Return rescaled BBOB instances and random mixtures, each named "<function> <instance>".

    `mixtures` says how many to draw for each number of components. Each mixture counts as a
    function of its own, with one instance.
    """
    pairs = product(functions, instances)
    return {f"{f} {i}": rescaled_bbob(dimension, f, i) for f, i in pairs} | {
        f"{FIRST_MIXTURE * components + number} 1": random_problem(
            dimension, components, number, seed
        )
        for components, count in mixtures.items()
        for number in range(count)
    }
