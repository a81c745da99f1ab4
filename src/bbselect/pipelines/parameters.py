"""What the parameter models of all pipelines share."""

from collections import Counter
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from bbselect.errors import listing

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
Dimension = Annotated[int, Field(ge=2, le=40)]
Seed = Annotated[int, Field(ge=0, lt=2**31)]
