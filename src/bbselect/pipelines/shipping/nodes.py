from typing import Any

import numpy as np
import pandas as pd

from bbselect.pipelines.features import FeatureParameters
from bbselect.pipelines.generation import GenerationParameters
from bbselect.pipelines.performance import PerformanceParameters

_PACKAGES = ("bbselect", "ioh", "llvmlite", "numba", "numpy", "scipy")


def halve_precision(table: pd.DataFrame) -> pd.DataFrame:
    """Store floats in single precision, which is still far finer than the noise of the runs."""
    return table.astype(dict.fromkeys(table.select_dtypes(np.float64).columns, np.float32))


def keep(table: pd.DataFrame) -> pd.DataFrame:
    """Ship a table as it is."""
    return table


def describe_method(
    generation: GenerationParameters,
    performance: PerformanceParameters,
    features: FeatureParameters,
    versions: dict[str, str],
) -> dict[str, Any]:
    """Record the parameters and the package versions that the results were made with."""
    return {
        "generation": generation.model_dump(),
        "performance": performance.model_dump(),
        "features": features.model_dump(),
        "versions": {package: versions[package] for package in _PACKAGES},
    }
