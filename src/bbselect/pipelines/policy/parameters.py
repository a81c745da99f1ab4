from typing import Annotated, Any

from pydantic import Field, PositiveInt, field_validator

from bbselect.errors import unknown
from bbselect.pipelines.parameters import Parameters, Seed
from bbselect.selection.policy.tasks import MA_BBOB, SOURCES


class InstanceSets(Parameters):
    """Names all repetitions of one kind of set that `instance_selection` draws."""

    method: str
    size: PositiveInt


class PolicyParameters(Parameters):
    rounds: PositiveInt
    tasks_per_round: PositiveInt
    shares: dict[str, Annotated[float, Field(ge=0, le=1e6)]]
    instance_sets: InstanceSets
    seed: Seed

    @property
    def uses_instance_sets(self) -> bool:
        return MA_BBOB in self.shares

    @field_validator("shares", mode="before")
    @classmethod
    def _one_name_is_the_only_source(cls, shares: Any) -> Any:
        return {shares: 1} if isinstance(shares, str) else shares

    @field_validator("shares")
    @classmethod
    def _positive_shares_in_fixed_order(cls, shares: dict[str, float]) -> dict[str, float]:
        """The order in which the user lists the sources must not change the draws."""
        for source in shares:
            if source not in SOURCES:
                raise unknown("source", source, SOURCES)
        if not any(shares.values()):
            raise ValueError("at least one source needs a share above 0")
        return {source: shares[source] for source in SOURCES if shares.get(source)}
