"""Which black-box optimizer to use, and which training problems make that advice good."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bbselect.advice.recommendation import recommend, recommend_from_sample
    from bbselect.landscape.ela.features import ela_features
    from bbselect.problems.function import Problem
    from bbselect.problems.many_affine import ManyAffine
    from bbselect.problems.suites import suite
    from bbselect.running.benchmark import benchmark
    from bbselect.running.own_solver import OwnSolver

__all__ = [
    "ManyAffine",
    "OwnSolver",
    "Problem",
    "benchmark",
    "ela_features",
    "recommend",
    "recommend_from_sample",
    "suite",
]

_HOMES = {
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
