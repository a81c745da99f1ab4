from typing import Any, Self

from pydantic import Field, PositiveInt, model_validator

from bbselect.errors import listing, unknown
from bbselect.optimizers.registry import BUILT_IN, Algorithm, Engine, on_engine
from bbselect.pipelines.generation import MixtureParameters
from bbselect.pipelines.parameters import BudgetFactor, Dimension, Parameters, Runs, Seed, SetOf
from bbselect.pipelines.solver_parameters import Solvers, check_names


class ValidationParameters(Parameters):
    problems: MixtureParameters
    function_dimensions: SetOf[Dimension]
    feature_problems: PositiveInt
    points_factor: int = Field(ge=10)
    algorithms: SetOf[str]
    solvers: Solvers = Field(default_factory=dict)
    library_runs: Runs
    compiled_runs: Runs
    budget_factor: BudgetFactor
    cobyla_python: str | None
    detuned: dict[str, dict[str, Any]]
    seed: Seed

    def configured(self, engine: Engine) -> list[Algorithm]:
        """Return each setting of `solvers` on one engine."""
        return [
            on_engine(setting.compiled, engine, name)
            for entry, solver in self.solvers.items()
            for name, setting in solver.named(entry).items()
            if setting.compiled
        ]

    @model_validator(mode="after")
    def _solvers_run_on_both_engines(self) -> Self:
        check_names(self.solvers)
        for name, solver in self.solvers.items():
            if solver.built_in is None:
                raise ValueError(f"{name} has only one engine. Give modcma, modde or optimizer.")
            if lacking := solver.not_compiled:
                raise ValueError(
                    f"the compiled engine cannot run {name}: it lacks {listing(lacking)}"
                )
            if solver.only_on:
                raise ValueError(f"{name} has `only_on`, but there are no instance sets here")
        self.configured("libraries")  # raises an InputError if a library cannot set an option
        return self

    @model_validator(mode="after")
    def _names_are_known(self) -> Self:
        for name in (*self.algorithms, *self.detuned):
            if name not in BUILT_IN:
                raise unknown("algorithm", name, BUILT_IN)
        return self
