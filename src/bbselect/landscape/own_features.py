"""Features that the user computes from a sample, with a function named as `module:function`."""

from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from bbselect.arrays import Floats
from bbselect.errors import InputError
from bbselect.jit.global_generators import seeded_generators
from bbselect.landscape.sampling import sampled_values, scaled, sobol_points
from bbselect.problems.protocol import ProblemLike
from bbselect.running.own_code import OwnCode, naming_the_users_errors


def own_feature_table(
    problems: Mapping[str, ProblemLike],
    code: OwnCode,
    *,
    engine: str,
    points_factor: int,
    repeats: int,
    y_scaling: str,
    seed: int,
) -> pd.DataFrame:
    """Compute the rows of one shard: the mean of each feature over the paper's designs.

    There is a row for each problem and feature, since not every problem need have every feature.
    """
    dimension, describe = next(iter(problems.values())).dimension, _loaded(code)
    rows = []
    for design_seed in range(seed, seed + repeats):
        points = sobol_points(dimension, points_factor * dimension, design_seed)
        values = scaled(sampled_values(problems.values(), points, engine), y_scaling)
        for name, sample in zip(problems, values, strict=True):
            with naming_the_users_errors(f"On {name} in {dimension}d it"):
                features = _features(describe, code, points, sample, design_seed)
            rows += [(dimension, name, *feature) for feature in features.items()]
    labels = ["dimension", "problem", "feature"]
    table = pd.DataFrame(rows, columns=[*labels, "value"])
    return table.groupby(labels, as_index=False, sort=False).mean()


def try_own_features(code: OwnCode, dimension: int, points_factor: int, y_scaling: str) -> None:
    """Refuse a function that cannot be imported, or that fails on the sample of a sphere."""
    points, describe = sobol_points(dimension, points_factor * dimension, 0), _loaded(code)
    with naming_the_users_errors("On a trial sample it"):
        _features(describe, code, points, scaled(np.square(points).sum(axis=1), y_scaling), 0)


def _loaded(code: OwnCode) -> Callable[..., Any]:
    with naming_the_users_errors("Its import"):
        return code.load()


def _features(
    describe: Callable[..., Any], code: OwnCode, points: Floats, values: Floats, seed: int
) -> dict[str, float]:
    """Call the user's function, and put its name before those of its features."""
    with seeded_generators(seed):
        answer = describe(points.copy(), values.copy())
    prefix = code.reference.partition(":")[2]
    if isinstance(answer, Real):
        features = {prefix: answer}
    elif isinstance(answer, Mapping | pd.Series) and len(answer):
        features = {f"{prefix}.{name}": value for name, value in answer.items()}
    else:
        raise InputError(
            f"it must return a number, or a dict of numbers by name, and returned {answer!r:.60}."
        )
    for name, value in features.items():
        if not (value is None or isinstance(value, Real | np.bool_)):
            raise InputError(f"the feature {name} must be a number, and is {value!r:.60}.")
    numbers = np.array(list(features.values()), float)
    return dict(zip(features, np.where(np.isfinite(numbers), numbers, np.nan), strict=True))
