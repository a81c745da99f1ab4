from typing import Annotated

from pydantic import Field, NonNegativeInt

from bbselect.advice.training import FEWEST_PROBLEMS
from bbselect.pipelines.parameters import Parameters, Seed


class AdviceParameters(Parameters):
    unscaled_instances: Annotated[int, Field(ge=0, le=1000)]
    most_problems: Annotated[int, Field(ge=FEWEST_PROBLEMS, le=20_000)]
    ngopt_problems: NonNegativeInt
    seed: Seed
