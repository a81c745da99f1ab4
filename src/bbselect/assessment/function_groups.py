"""The names of the suites' functions, and the groups by which results are summarised.

`suite_descriptions.describe` joins them with each suite's targets and the wording of its measure.
"""

from collections.abc import Mapping, Sequence
from itertools import combinations_with_replacement, product

import ioh

FIRST_MIXTURE = 1000  # MA-BBOB mixtures are numbered from here, above all of COCO's functions
BBOB_SUITES = (
    *("bbob", "bbob-boxed", "bbob-largescale", "bbob-mixint", "bbob-noisy"),
    *("ma-bbob", "sbox"),
)
"""The suites that share BBOB's numbers. Others, such as bbob-constrained, have their own."""
OWN_FUNCTIONS = "own functions"  # stands for the suite of functions that a user gave to ioh

Groups = Mapping[str, Sequence[int]]

GROUPS = {
    "separable": range(1, 6),
    "moderate conditioning": range(6, 10),
    "ill-conditioned": range(10, 15),
    "multimodal, global structure": range(15, 20),
    "multimodal, weak structure": range(20, 25),
    "moderate noise": range(101, 107),
    "severe noise": range(107, 122),
    "severe noise, multimodal": range(122, 131),
    "mixtures": range(FIRST_MIXTURE, 2**16),
}
# bbob-noisy has each of these under three kinds of noise.
_NOISY_BASES = (
    *("Sphere", "Rosenbrock", "Sphere", "Rosenbrock", "StepEllipsoid", "Ellipsoid"),
    *("DifferentPowers", "Schaffers", "GriewankRosenbrock", "Gallagher"),
)
_NOISY_NAMES = [f"{f}-{noise}" for f in _NOISY_BASES for noise in ("Gauss", "uniform", "Cauchy")]
FUNCTION_NAMES: dict[int, str] = dict(ioh.problem.BBOB.problems) | dict(
    enumerate(_NOISY_NAMES, 101)
)

# bbob-constrained has each of nine BBOB functions under six numbers of constraints, m.
_CONSTRAINED_BASES = (1, 2, 5, 10, 11, 12, 14, 3, 15)
_CONSTRAINT_COUNTS = ("1", "3", "9", "9+3d/4", "9+3d/2", "9+9d/2")
_CONSTRAINED_NAMES = {
    number: f"{FUNCTION_NAMES[base]} m={count}"
    for number, (base, count) in enumerate(product(_CONSTRAINED_BASES, _CONSTRAINT_COUNTS), 1)
}
_CONSTRAINED_GROUPS = {
    "separable": range(1, 19),
    "ill-conditioned": range(19, 43),
    "multimodal": range(43, 55),
} | {
    f"{count} constraint{'s' * (count != '1')}": range(first, 55, len(_CONSTRAINT_COUNTS))
    for first, count in enumerate(_CONSTRAINT_COUNTS, 1)
}

# bbob-biobj has every pair of ten BBOB functions, which are two of each group.
_BIOBJECTIVE_BASES = {
    "separable": (1, 2),
    "moderate": (6, 8),
    "ill-cond.": (13, 14),
    "multimodal": (15, 17),
    "weak struct.": (20, 21),
}
_BASE_GROUPS = {base: group for group, bases in _BIOBJECTIVE_BASES.items() for base in bases}
_PAIRS = dict(enumerate(combinations_with_replacement(_BASE_GROUPS, 2), 1))
_BIOBJECTIVE_NAMES = {
    number: "/".join(FUNCTION_NAMES[base] for base in pair) for number, pair in _PAIRS.items()
}
_BIOBJECTIVE_GROUPS = {
    "/".join(groups): [
        number for number, pair in _PAIRS.items() if tuple(map(_BASE_GROUPS.get, pair)) == groups
    ]
    for groups in combinations_with_replacement(_BIOBJECTIVE_BASES, 2)
}

_BY_SUITE: dict[str, tuple[Mapping[int, str], Groups]] = {
    **dict.fromkeys(BBOB_SUITES, (FUNCTION_NAMES, GROUPS)),
    "bbob-constrained": (_CONSTRAINED_NAMES, _CONSTRAINED_GROUPS),
    "bbob-biobj": (_BIOBJECTIVE_NAMES, _BIOBJECTIVE_GROUPS),
}


def function_name(suite: str, function: int) -> str:
    """The function's name, which is empty unless the suite is COCO's or has BBOB's numbers."""
    components, number = divmod(function, FIRST_MIXTURE)
    if components and suite in BBOB_SUITES:
        return f"k{components:02}-{number:04}"
    return _BY_SUITE[suite][0].get(function, "") if suite in _BY_SUITE else ""


def groups_of(suite: str) -> Groups:
    """The functions in each of a suite's groups. Most suites besides COCO's have none.

    A function of bbob-constrained is in two: by its objective, and by its number of constraints.
    """
    return _BY_SUITE[suite][1] if suite in _BY_SUITE else {}


def group_of(suite: str, function: int) -> str:
    """The first group that the function is in, which is empty if there is none."""
    return next((name for name, members in groups_of(suite).items() if function in members), "")


def title_of(function: int, name: str) -> str:
    """Return the label of a function in tables and figures, such as "f1 Sphere"."""
    return name if name and function >= FIRST_MIXTURE else f"f{function} {name}".strip()
