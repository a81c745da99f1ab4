"""Which black-box optimizer to use, and which training problems make that advice good."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bbselect.advice.recommendation import recommend, recommend_from_sample
    from bbselect.landscape.ela.features import ela_features
    from bbselect.optimizers.cma.diagonal import DiagonalCMA
    from bbselect.optimizers.cma.modular import ModularCMA
    from bbselect.optimizers.de.current_to_best import DifferentialEvolution
    from bbselect.optimizers.de.lshade import LSHADE
    from bbselect.optimizers.de.modular import ModularDE
    from bbselect.optimizers.gomea.optimizer import GOMEA
    from bbselect.optimizers.local.bfgs import RestartedBFGS
    from bbselect.optimizers.local.cobyla import RestartedCOBYLA
    from bbselect.optimizers.particle_swarm import ParticleSwarm
    from bbselect.problems.function import Problem
    from bbselect.problems.many_affine import ManyAffine
    from bbselect.problems.suites import suite
    from bbselect.running.benchmark import benchmark
    from bbselect.running.own_solver import OwnSolver

__all__ = [
    "GOMEA",
    "LSHADE",
    "DiagonalCMA",
    "DifferentialEvolution",
    "ManyAffine",
    "ModularCMA",
    "ModularDE",
    "OwnSolver",
    "ParticleSwarm",
    "Problem",
    "RestartedBFGS",
    "RestartedCOBYLA",
    "benchmark",
    "ela_features",
    "recommend",
    "recommend_from_sample",
    "suite",
]

_HOMES = {
    "DiagonalCMA": "bbselect.optimizers.cma.diagonal",
    "ModularCMA": "bbselect.optimizers.cma.modular",
    "DifferentialEvolution": "bbselect.optimizers.de.current_to_best",
    "LSHADE": "bbselect.optimizers.de.lshade",
    "ModularDE": "bbselect.optimizers.de.modular",
    "GOMEA": "bbselect.optimizers.gomea.optimizer",
    "RestartedBFGS": "bbselect.optimizers.local.bfgs",
    "RestartedCOBYLA": "bbselect.optimizers.local.cobyla",
    "ParticleSwarm": "bbselect.optimizers.particle_swarm",
    "ManyAffine": "bbselect.problems.many_affine",
    "OwnSolver": "bbselect.running.own_solver",
    "Problem": "bbselect.problems.function",
    "suite": "bbselect.problems.suites",
    "benchmark": "bbselect.running.benchmark",
    "ela_features": "bbselect.landscape.ela.features",
    "recommend": "bbselect.advice.recommendation",
    "recommend_from_sample": "bbselect.advice.recommendation",
}


def __dir__() -> list[str]:
    return __all__


def __getattr__(name: str) -> Any:
    """Import a public name on first use, so that each command loads only what it needs."""
    if name not in _HOMES:
        raise AttributeError(f"module 'bbselect' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
