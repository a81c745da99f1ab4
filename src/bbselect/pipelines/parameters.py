"""The types that the parameter models of all pipelines share."""

from collections import Counter
from typing import Annotated, Any, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PositiveInt,
    model_validator,
)

from bbselect.errors import listing
from bbselect.problems.instances import MAX_DIMENSION, MIN_DIMENSION
from bbselect.running.targets import LARGEST_BUDGET

T = TypeVar("T")


class Parameters(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


def _as_list(value: Any) -> Any:
    """`--params` splits on commas, so there a list is typed with spaces: `dimensions=2 5`."""
    if isinstance(value, str):
        return value.split()
    return [value] if isinstance(value, int | float) else value


def _distinct(values: list[Any]) -> list[Any]:
    if repeated := [value for value, count in Counter(values).items() if count > 1]:
        raise ValueError(f"lists {listing(repeated)} more than once")
    return values


ListOf = Annotated[list[T], BeforeValidator(_as_list), Field(min_length=1)]
SetOf = Annotated[ListOf[T], AfterValidator(_distinct)]
Dimension = Annotated[int, Field(ge=MIN_DIMENSION, le=MAX_DIMENSION)]
Seed = Annotated[int, Field(ge=0, lt=2**31)]
Share = Annotated[float, Field(ge=0, le=1)]
Runs = Annotated[int, Field(ge=1, le=1000)]
BudgetFactor = Annotated[PositiveInt, Field(le=LARGEST_BUDGET // MAX_DIMENSION)]


class SetSizeParameters(Parameters):
    """How many training sets there are of each size."""

    sizes: SetOf[PositiveInt]
    repetitions: ListOf[PositiveInt]

    @property
    def set_counts(self) -> dict[int, int]:
        """The number of training sets of each size."""
        return dict(zip(self.sizes, self.repetitions, strict=True))

    @model_validator(mode="after")
    def _one_count_per_size(self) -> Self:
        if len(self.sizes) != len(self.repetitions):
            raise ValueError(
                f"{len(self.sizes)} sizes need as many repetitions, not {len(self.repetitions)}"
            )
        return self
