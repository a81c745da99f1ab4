"""The parameters that say what counts as good performance."""

from typing import Any, Self

import numpy as np
from pydantic import PositiveFloat, field_validator, model_validator

from bbselect.assessment.measures import Measure, MeasureName
from bbselect.errors import InputError
from bbselect.pipelines.parameters import BudgetFactor, Parameters
from bbselect.running.targets import FINAL_TARGET, TARGETS

_TARGET_TOLERANCE = 0.02  # lets two digits name a target, as 0.63 names 10^-0.2


class MeasureParameters(Parameters):
    name: MeasureName = "aocc"
    budget_factor: BudgetFactor | None = None
    target: PositiveFloat | None = None

    def for_runs_of(self, budget_factor: int) -> Measure:
        """Return the measure for runs of this many evaluations per dimension."""
        counted = self.budget_factor or budget_factor
        if counted > budget_factor:
            raise InputError(
                f"measure.budget_factor is {counted:,}, but the runs end at {budget_factor:,} "
                "evaluations per dimension. Lower it, or raise performance.budget_factor."
            )
        return Measure(self.name, counted, counted < budget_factor, self.target or FINAL_TARGET)

    @model_validator(mode="before")
    @classmethod
    def _a_name_is_enough(cls, given: Any) -> Any:
        return {"name": given} if isinstance(given, str) else given

    @field_validator("name", mode="before")
    @classmethod
    def _in_lower_case(cls, name: Any) -> Any:
        return name.lower() if isinstance(name, str) else name

    @field_validator("target")
    @classmethod
    def _is_a_recorded_target(cls, target: float | None) -> float | None:
        if target is None:
            return None
        nearest = float(TARGETS[np.abs(np.log(TARGETS / target)).argmin()])
        if abs(target / nearest - 1) > _TARGET_TOLERANCE:
            raise ValueError(
                "the runs record five targets a decade, from 1e2 to 1e-8. "
                f"The nearest to {target:g} is {nearest:.2g}"
            )
        return nearest

    @model_validator(mode="after")
    def _only_ert_has_a_target(self) -> Self:
        if self.target is not None and self.name != "ert":
            raise ValueError(f"only the measure `ert` has a target, and this is `{self.name}`")
        return self
