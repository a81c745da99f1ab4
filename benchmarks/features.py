"""Landscape features on the study's samples, against pflacco and orivex."""

import orivex

from bbselect.arrays import Floats
from bbselect.landscape.ela.design import Design
from bbselect.landscape.ela.features import FEATURE_NAMES, design_features, ela_features
from bbselect.landscape.ela.library import library_features
from bbselect.landscape.sampling import normalise, sobol_points
from bbselect.problems.box import LOWER, UPPER
from bbselect.problems.sampling import random_problem
from benchmarks.comparison import Comparison, cpu_seconds

DIMENSIONS = (2, 5, 10, 20)
PFLACCO_DIMENSIONS = (2, 5, 10)  # beyond these its n × n matrices take gigabytes
POINTS_PER_DIMENSION = 500
MANY_TARGET, ONE_TARGET, ORIVEX_TARGET = 300, 30, 2
COMPONENTS, EACH = (2, 3, 4, 5, 15), 40  # near the study's mix


def _samples(dimension: int) -> tuple[Floats, Floats]:
    X = sobol_points(dimension, POINTS_PER_DIMENSION * dimension, seed=0)
    problems = [
        random_problem(dimension, count, k, seed=0) for count in COMPONENTS for k in range(EACH)
    ]
    return X, normalise([problem(X) for problem in problems])


def _against_pflacco(X: Floats, Y: Floats) -> list[Comparison]:
    """pflacco shares nothing between samples, so one of them gives its time for each."""
    one = cpu_seconds(lambda: ela_features(X, Y[0]))
    many = cpu_seconds(lambda: design_features(Design(X), Y), repeats=1) / len(Y)
    theirs = cpu_seconds(lambda: library_features(X, Y[0]), repeats=1)
    d = X.shape[1]
    return [
        Comparison(
            f"features, each of {len(Y)} on a design, {d}d", "pflacco", many, theirs, MANY_TARGET
        ),
        Comparison(f"features, one sample, {d}d", "pflacco", one, theirs, ONE_TARGET),
    ]


def _against_orivex(X: Floats, y: Floats) -> Comparison:
    """We compute whole sets; orivex computes the part of them that it has."""
    d = X.shape[1]
    shared = [spec.name for spec in orivex.list_features() if spec.name in FEATURE_NAMES]
    sets = sorted({name.partition(".")[0] for name in shared})

    def theirs() -> object:
        sample = orivex.LandscapeSample(X, y, lower=[LOWER] * d, upper=[UPPER] * d)
        return orivex.compute(sample, shared, y_normalization=None)

    return Comparison(
        job=f"features of {', '.join(sets)}, one sample, {d}d",
        peer="orivex",
        our_seconds=cpu_seconds(lambda: ela_features(X, y, sets=sets)),
        peer_seconds=cpu_seconds(theirs),
        target=ORIVEX_TARGET,
    )


def _compare(dimension: int) -> list[Comparison]:
    X, Y = _samples(dimension)
    pflacco = _against_pflacco(X, Y) if dimension in PFLACCO_DIMENSIONS else []
    return [*pflacco, _against_orivex(X, Y[0])]


def measure() -> list[Comparison]:
    X, Y = _samples(2)
    library_features(X[:100], Y[0, :100])  # so that pflacco's import is not timed
    return [comparison for dimension in DIMENSIONS for comparison in _compare(dimension)]
