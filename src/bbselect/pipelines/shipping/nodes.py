from importlib import metadata
from typing import Any

import numpy as np
import pandas as pd

from bbselect.pipelines.features import FeatureParameters
from bbselect.pipelines.generation import GenerationParameters
from bbselect.pipelines.performance import PerformanceParameters

_PACKAGES = ("bbselect", "ioh", "llvmlite", "numba", "numpy", "scipy")


def halve_precision(table: pd.DataFrame) -> pd.DataFrame:
    """Seven digits are far more than runs and samples can tell, and halve the size."""
    return table.astype(dict.fromkeys(table.select_dtypes(np.float64).columns, np.float32))


def keep(table: pd.DataFrame) -> pd.DataFrame:
    return table


def describe_method(
    generation: GenerationParameters,
    performance: PerformanceParameters,
    features: FeatureParameters,
) -> dict[str, Any]:
    return {
        "generation": generation.model_dump(),
        "performance": performance.model_dump(),
        "features": features.model_dump(),
        "versions": {package: metadata.version(package) for package in _PACKAGES},
    }
