"""The settings that say how the user's tables are laid out, and what their numbers mean."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

# Not split at spaces like other lists, since a column's name may hold one.
Names = Annotated[
    list[str], BeforeValidator(lambda names: names if isinstance(names, list) else [names])
]


class TableLayout(BaseModel):
    """A wide table has a row for each problem. A long one has a row for each problem and `name`."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    id: Annotated[Names, Field(min_length=1)]
    dimension: str | None
    run: str | None
    columns: Names
    ignore: Names
    name: str | None
    value: str | None

    @model_validator(mode="after")
    def _is_wide_or_long(self) -> Self:
        if (self.name is None) != (self.value is None):
            raise ValueError("a long table needs both `name` and `value`")
        return self


class ImportSettings(BaseModel):
    """The layouts of both tables, and the meaning of the performance measure."""

    measure: Annotated[str, Field(min_length=1)]
    better: Literal["higher", "lower"] | None
    logarithm: bool
    features: TableLayout
    performance: TableLayout
    kind: str | None
    bbob_function: str | None
    drop_unmatched: bool
    allow_negative: bool

    @model_validator(mode="before")
    @classmethod
    def _performance_is_keyed_like_features(cls, given: Any) -> Any:
        layouts = [isinstance(given, dict) and given.get(n) for n in ("features", "performance")]
        features, performance = layouts
        if not (isinstance(features, dict) and isinstance(performance, dict)):
            return given
        key = {name: performance.get(name) or features.get(name) for name in ("id", "dimension")}
        return given | {"performance": performance | key}
