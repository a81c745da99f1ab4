"""Which black-box optimizer to use, and which training problems make that advice good."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bbselect.advice.recommendation import recommend, recommend_from_sample
    from bbselect.assessment.benchmark import benchmark
    from bbselect.landscape.features import ela_features
    from bbselect.optimizers.own_solver import OwnSolver
    from bbselect.problems.many_affine import ManyAffine

__all__ = [
    "ManyAffine",
    "OwnSolver",
    "benchmark",
    "ela_features",
    "recommend",
    "recommend_from_sample",
]

_HOMES = {
    "ManyAffine": "bbselect.problems.many_affine",
    "OwnSolver": "bbselect.optimizers.own_solver",
    "benchmark": "bbselect.assessment.benchmark",
    "ela_features": "bbselect.landscape.features",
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
