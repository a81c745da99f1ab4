from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt

from bbselect.optimizers.registry import Engine
from bbselect.pipelines.parameters import Parameters, Seed


class FeatureParameters(Parameters):
    engine: Engine
    points_factor: Annotated[int, Field(ge=10)]
    repeats: Annotated[int, Field(ge=1, le=100)]
    y_scaling: Literal["min_max", "flipped", "none"]
    ic_start: NonNegativeInt = 0
    seed: Seed
