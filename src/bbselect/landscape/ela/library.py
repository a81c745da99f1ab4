"""The features as pflacco itself computes them: the `libraries` engine."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from bbselect.arrays import Floats
from bbselect.errors import InputError
from bbselect.landscape.ela.design import Bounds, Design
from bbselect.landscape.ela.feature_values import FeatureValues
from bbselect.landscape.ela.features import FEATURE_NAMES, FEATURE_SETS, labelled
from bbselect.problems.box import LOWER, UPPER


def library_features(
    X: ArrayLike, y: ArrayLike, bounds: Bounds = (LOWER, UPPER), ic_start: int = 0
) -> pd.Series:
    """Compute `ela_features` for one sample with pflacco. A set on which it fails is NaN."""
    design = Design(X, bounds, ic_start)
    values = design.checked_values(y)
    if values.ndim != 1:
        raise InputError(f"pflacco takes one sample at a time, but y has shape {values.shape}.")

    table = FeatureValues(1, FEATURE_NAMES)
    for set_name, calculate in _calculators(design).items():
        names = FEATURE_SETS[set_name].NAMES
        try:
            with warnings.catch_warnings(action="ignore"), _seeded_global_generator():
                found = calculate(
                    _PositionalRows(design.coordinates.T), pd.Series(values, name="y")
                )
        except MemoryError:
            raise
        except Exception as error:  # pflacco refuses a sample with a bare Exception
            table.rule_out(names, f"pflacco failed: {error}")
            continue
        for name in names:
            table.put(
                name, np.array(found[name], dtype=np.float64), "pflacco gives no finite value"
            )
    return labelled([table], FEATURE_NAMES, single=True)


def _calculators(design: Design) -> dict[str, Callable[..., dict[str, Any]]]:
    try:
        pflacco = _import_pflacco()
    except ImportError as error:
        raise InputError(
            f"The `libraries` engine needs pflacco ({error}). Install bbselect's `libraries` "
            "extra, then run `pip install --no-deps pflacco==1.2.2`."
        ) from None

    def limo(X: pd.DataFrame, y: pd.Series) -> dict[str, Any]:
        if design.dimension == 1:  # its search for a grid size would never end
            raise ValueError("the grid needs two dimensions")
        return pflacco.calculate_limo(X, y, design.lower, design.upper)

    return {
        "ela_meta": pflacco.calculate_ela_meta,
        "ela_distr": pflacco.calculate_ela_distribution,
        "ela_level": pflacco.calculate_ela_level,
        "pca": pflacco.calculate_pca,
        "limo": limo,
        "nbc": partial(pflacco.calculate_nbc, dist_tie_breaker="first"),
        "disp": pflacco.calculate_dispersion,
        "ic": partial(pflacco.calculate_information_content, ic_nn_start=design.ic_start),
    }


def _import_pflacco() -> ModuleType:
    """Import pflacco, with a stand-in for an unused private name that SciPy 1.18 has dropped."""
    hierarchy, name = import_module("scipy.cluster.hierarchy"), "_order_cluster_tree"
    with patch.object(hierarchy, name, getattr(hierarchy, name, None), create=True):
        return import_module("pflacco.classical_ela_features")


class _PositionalRows(pd.DataFrame):
    """limo indexes labelled rows by position, which pandas 3 no longer allows."""

    @property
    def _constructor(self) -> type["_PositionalRows"]:
        return _PositionalRows

    def iterrows(self) -> Iterator[tuple[int, Floats]]:
        return enumerate(self.to_numpy())


@contextmanager
def _seeded_global_generator() -> Iterator[None]:
    """scikit-learn's randomised PCA draws from NumPy's global generator, which is the caller's."""
    state = np.random.get_state()  # noqa: NPY002
    np.random.seed(0)  # noqa: NPY002
    try:
        yield
    finally:
        np.random.set_state(state)  # noqa: NPY002
