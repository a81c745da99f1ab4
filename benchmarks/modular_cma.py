"""A seeded sample of modcma's settings against its Python and its C++ version.

Time is per evaluation, objective included, because the C++ version restarts at other moments.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from modcma import c_maes

import bbselect as bb
from bbselect.optimizers.grids import Grid
from bbselect.problems.library import ioh_problem
from bbselect.problems.many_affine import ManyAffine
from bbselect.running.targets import FINAL_TARGET
from benchmarks.comparison import Comparison, cpu_seconds
from benchmarks.problems import paper_mix

TARGETS = {"modcma's Python": 100, "modcma's C++": 3}
SETTINGS = 30
RUNS = 5  # as in the base study; the peers do one, since their runs cost the same each
BUDGET_FACTORS = {2: 2000, 5: 1000, 10: 500, 20: 250}  # the Python version takes minutes for more

# Each module's name in the C++ version, and the names of its values there.
_FLAGS = {"sequential": "sequential_selection"} | {
    name: name for name in ("active", "elitist", "orthogonal", "threshold_convergence")
}
_CHOICES: dict[str, tuple[str, dict[str | None, str]]] = {
    "step_size_adaptation": (
        "ssa",
        {
            rule: rule.replace("-", "").upper()
            for rule in ("csa", "tpa", "msr", "xnes", "m-xnes", "lp-xnes", "psr")
        },
    ),
    "mirrored": (
        "mirrored",
        {None: "NONE", "mirrored": "MIRRORED", "mirrored pairwise": "PAIRWISE"},
    ),
    "base_sampler": ("sampler", {"gaussian": "UNIFORM", "sobol": "SOBOL", "halton": "HALTON"}),
    "weights_option": (
        "weights",
        {"default": "DEFAULT", "equal": "EQUAL", "1/2^lambda": "EXPONENTIAL"},
    ),
    "local_restart": (
        "restart_strategy",
        {None: "NONE", "restart": "RESTART", "IPOP": "IPOP", "BIPOP": "BIPOP"},
    ),
    "bound_correction": (
        "bound_correction",
        {None: "NONE", "unif_resample": "UNIFORM_RESAMPLE"}
        | {name: name.upper() for name in ("saturate", "COTN", "toroidal", "mirror")},
    ),
}
MODULES = dict.fromkeys(_FLAGS, (False, True)) | {
    name: tuple(values) for name, (_, values) in _CHOICES.items()
}


def _on_engine(problem: ManyAffine, optimizer: bb.ModularCMA, runs: int, engine: str) -> int:
    table = bb.benchmark(problem, optimizer, runs, BUDGET_FACTORS[problem.dimension], engine=engine)
    return int(table["evaluations"].sum())


def _cpp_job(problem: ManyAffine, optimizer: bb.ModularCMA) -> Callable[[], int]:
    modules, function, d = c_maes.parameters.Modules(), ioh_problem(problem), problem.dimension
    for ours, theirs in _FLAGS.items():
        setattr(modules, theirs, getattr(optimizer, ours))
    for ours, (theirs, values) in _CHOICES.items():
        choices = type(getattr(modules, theirs))
        setattr(modules, theirs, getattr(choices, values[getattr(optimizer, ours)]))

    def run() -> int:
        c_maes.utils.set_seed(1)
        function.reset()
        settings = c_maes.parameters.Settings(
            d, modules, FINAL_TARGET, budget=BUDGET_FACTORS[d] * d, sigma0=2.0, x0=np.zeros(d)
        )
        c_maes.ModularCMAES(settings).run(function)
        return int(function.state.evaluations)

    return run


def _seconds_per_evaluation(job: Callable[[], int], repeats: int) -> float:
    counts = []
    return cpu_seconds(lambda: counts.append(job()), repeats) / counts[0]


def _times(problem: ManyAffine, optimizer: bb.ModularCMA) -> list[float]:
    """Return our time for an evaluation, and then each peer's."""
    return [
        _seconds_per_evaluation(partial(_on_engine, problem, optimizer, RUNS, "compiled"), 2),
        _seconds_per_evaluation(partial(_on_engine, problem, optimizer, 1, "libraries"), 1),
        _seconds_per_evaluation(_cpp_job(problem, optimizer), 2),
    ]


def measure() -> list[Comparison]:
    optimizers = [
        it.compiled for it in Grid({}, MODULES, bb.ModularCMA).sample(SETTINGS, 0).settings
    ]
    _times(paper_mix(2, 1)[0], bb.ModularCMA())  # imports the libraries
    comparisons = []
    for dimension in BUDGET_FACTORS:
        ours, *peers = np.transpose([*map(_times, paper_mix(dimension, SETTINGS), optimizers)])
        job = f"{SETTINGS} settings of modcma, {dimension}d, per evaluation"
        for (peer, target), theirs in zip(TARGETS.items(), peers, strict=True):
            worst = np.argmin(theirs / ours)
            comparisons += [
                Comparison(job, peer, ours.mean(), theirs.mean(), target),
                Comparison("the setting with the lowest ratio", peer, ours[worst], theirs[worst]),
            ]
    return comparisons
