"""The names of the suites' functions, and the groups by which results are summarised."""

import ioh

FIRST_MIXTURE = 1000  # MA-BBOB mixtures are numbered from here, above all of COCO's functions
BBOB_SUITES = ("bbob", "bbob-boxed", "bbob-largescale", "bbob-noisy", "ma-bbob", "sbox")
"""The suites that share BBOB's numbers. Others, such as bbob-constrained, have their own."""
OWN_FUNCTIONS = "own functions"  # stands for the suite of functions that a user gave to ioh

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


def function_name(suite: str, function: int) -> str:
    """The function's name, which is empty outside `BBOB_SUITES`."""
    if suite not in BBOB_SUITES:
        return ""
    components, number = divmod(function, FIRST_MIXTURE)
    return f"k{components:02}-{number:04}" if components else FUNCTION_NAMES.get(function, "")


def group_of(suite: str, function: int) -> str:
    """The function's group, which is empty outside `BBOB_SUITES`."""
    groups = (name for name, members in GROUPS.items() if function in members)
    return next(groups, "") if suite in BBOB_SUITES else ""


def title_of(function: int, name: str) -> str:
    """Return the label of a function in tables and figures, such as "f1 Sphere"."""
    return name if name and function >= FIRST_MIXTURE else f"f{function} {name}".strip()
