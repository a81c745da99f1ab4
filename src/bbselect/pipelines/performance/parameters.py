from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, PositiveInt, model_validator

from bbselect.assessment.targets import LARGEST_BUDGET
from bbselect.errors import InputError, unknown
from bbselect.optimizers.own_solver import OwnSolver
from bbselect.optimizers.table import BUILT_IN, CLASSICS, Algorithm, Engine, built_in
from bbselect.pipelines.parameters import Parameters, Seed, SetOf
from bbselect.pipelines.performance.solver_parameters import InstanceSet, SolverParameters

Share = Annotated[float, Field(ge=0, le=1)]
Runs = Annotated[int, Field(ge=1, le=1000)]
BudgetFactor = Annotated[PositiveInt, Field(le=LARGEST_BUDGET // 40)]


def _without_nulls(solvers: Any) -> Any:
    """Null switches off what a lower layer of the configuration defines: one solver, or all."""
    if isinstance(solvers, dict):
        return {name: solver for name, solver in solvers.items() if solver is not None}
    return {} if solvers is None else solvers


Solvers = Annotated[
    dict[Annotated[str, Field(min_length=1)], SolverParameters], BeforeValidator(_without_nulls)
]


class PerformanceParameters(Parameters):
    algorithms: SetOf[str]
    solvers: Solvers = Field(default_factory=dict)
    run_timeout: Annotated[float, Field(gt=0, le=1e7)] | None = 600.0
    engine: Engine
    engines: dict[str, Engine] = Field(default_factory=dict)
    runs: Runs
    bbob_runs: Runs
    budget_factor: BudgetFactor
    outlier_level: Share = 0.0
    good_outlier_share: Share = 0.0
    seed: Seed

    @property
    def names(self) -> list[str]:
        """All that run: an own solver need not be listed in `algorithms`."""
        return list(dict.fromkeys([*self.algorithms, *self.solvers]))

    @property
    def only_on(self) -> dict[str, InstanceSet]:
        return {name: solver.only_on for name, solver in self.solvers.items() if solver.only_on}

    def resolve(self) -> list[Algorithm | OwnSolver]:
        return [*self._built_in(), *self.own_solvers()]

    def own_solvers(self) -> list[OwnSolver]:
        return [solver.resolve(name, self.run_timeout) for name, solver in self.solvers.items()]

    def _built_in(self) -> list[Algorithm]:
        names = [name for name in self.algorithms if name not in self.solvers]
        return [built_in(name, self.engines.get(name, self.engine)) for name in names]

    @model_validator(mode="after")
    def _names_are_known(self) -> Self:
        built = [algorithm.name for algorithm in self._built_in()]
        for name in self.engines.keys() - built:
            raise unknown("algorithm in `engines`", name, built)
        for name in self.solvers.keys() & (BUILT_IN | CLASSICS):
            raise InputError(f"{name} is built in. Give the one in `solvers` another name.")
        return self
