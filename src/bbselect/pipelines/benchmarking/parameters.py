from dataclasses import replace
from typing import Annotated, Any, Self

from pydantic import Field, PositiveInt, field_serializer, model_validator

from bbselect.assessment.comparison import target_index
from bbselect.assessment.function_groups import FIRST_MIXTURE
from bbselect.errors import listing
from bbselect.pipelines.parameters import Runs, Seed, SetOf, Share
from bbselect.pipelines.solver_parameters import AlgorithmParameters
from bbselect.pipelines.suite_parameters import Functions, Instances, Suites, check_parts
from bbselect.problems.instances import FUNCTIONS
from bbselect.problems.suites.libraries import COCO_SUITES
from bbselect.problems.table import MA_BBOB
from bbselect.running.targets import LARGEST_BUDGET
from bbselect.workflow.suite_shards import SuitePart

_MOST_INSTANCES = 100

Components = Annotated[int, Field(ge=2, le=FUNCTIONS)]


class BenchmarkingParameters(AlgorithmParameters):
    """The parameters under `benchmarking`, which docs/benchmarking.md describes."""

    suite: Suites
    functions: Functions | None
    instances: Annotated[Instances, Field(max_length=_MOST_INSTANCES)]
    mixtures: dict[Components, Annotated[int, Field(ge=0, lt=FIRST_MIXTURE)]]
    dimensions: SetOf[int]
    runs: Runs
    budget_factor: PositiveInt
    outlier_levels: SetOf[Share]
    good_outlier_share: Share
    seed: Seed
    targets: SetOf[float]
    scaling_target: float
    cocopp: bool
    export: bool

    @property
    def suite_names(self) -> list[str]:
        return [it.name for it in self.suite]

    @property
    def parts(self) -> list[SuitePart]:
        """What is wanted of each suite. COCO evaluates its own, so that it can write its logs."""
        return [
            replace(
                part,
                suite=COCO_SUITES.get(part.suite.name, part.suite),
                functions=part.functions or self.functions,
                instances=part.instances or self.instances,
            )
            for part in (it.part(self.dimensions) for it in self.suite)
        ]

    @property
    def listed_parts(self) -> list[SuitePart]:
        """The parts that have to be listed first, since they may be a user's or lack optima."""
        is_run = bool(self.names)
        return [it for it in self.parts if is_run and it.suite.name not in (MA_BBOB, *COCO_SUITES)]

    @field_serializer("suite")
    def _one_suite_as_itself(self, suites: Suites) -> Any:
        typed = [it.model_dump() for it in suites]
        return typed[0] if len(typed) == 1 else typed

    @model_validator(mode="after")
    def _fits_the_suites(self) -> Self:
        """Refuse what a suite lacks, which cocoex would silently replace by something else."""
        check_parts(self.parts, self.dimensions)
        if any(self.mixtures.values()) and MA_BBOB not in self.suite_names:
            raise ValueError(f"only the suite {MA_BBOB} has `mixtures`")
        if self.cocopp and not (self.names and COCO_SUITES.keys() & self.suite_names):
            raise ValueError(f"`cocopp` needs runs on one of COCO's suites: {listing(COCO_SUITES)}")
        if self.budget_factor * max(self.dimensions) > LARGEST_BUDGET:
            raise ValueError(f"budget_factor times the dimension is at most {LARGEST_BUDGET:,}")
        return self

    @model_validator(mode="after")
    def _solvers_and_targets_are_usable(self) -> Self:
        for name in self.only_on:
            raise ValueError(f"{name} has `only_on`, but there are no instance sets here")
        for precision in (*self.targets, self.scaling_target):
            target_index(precision)
        return self
