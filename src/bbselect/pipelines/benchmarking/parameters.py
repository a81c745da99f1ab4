from typing import Annotated, Self

from pydantic import Field, PositiveInt, field_validator, model_validator

from bbselect.assessment.comparison import target_index
from bbselect.assessment.function_groups import FIRST_MIXTURE
from bbselect.assessment.numbered_problems import MA_BBOB
from bbselect.errors import listing, unknown
from bbselect.pipelines.parameters import Runs, Seed, SetOf, Share
from bbselect.pipelines.solver_parameters import AlgorithmParameters
from bbselect.problems.coco import SUITES, UNSUPPORTED, Suite
from bbselect.problems.instances import FUNCTIONS, MAX_DIMENSION, MIN_DIMENSION
from bbselect.running.targets import LARGEST_BUDGET

_SUITES = {
    MA_BBOB: Suite(range(1, FUNCTIONS + 1), tuple(range(MIN_DIMENSION, MAX_DIMENSION + 1))),
    **SUITES,
}
_MOST_INSTANCES = 100

Components = Annotated[int, Field(ge=2, le=FUNCTIONS)]
Instance = Annotated[int, Field(ge=1, le=9999)]


class BenchmarkingParameters(AlgorithmParameters):
    """The parameters under `benchmarking`, which docs/benchmarking.md describes."""

    suite: str
    functions: SetOf[int] | None
    instances: Annotated[SetOf[Instance], Field(max_length=_MOST_INSTANCES)]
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
    def chosen_functions(self) -> list[int]:
        return sorted(self.functions or _SUITES[self.suite].functions)

    @field_validator("suite")
    @classmethod
    def _is_supported(cls, suite: str) -> str:
        for part, kind in UNSUPPORTED.items():
            if part in suite:
                raise ValueError(
                    f"{suite} is a {kind} suite, and those are not supported yet. "
                    f"Choose from {listing(_SUITES)}."
                )
        if suite not in _SUITES:
            raise unknown("suite", suite, _SUITES)
        return suite

    @model_validator(mode="after")
    def _fits_the_suite(self) -> Self:
        """Refuse what the suite lacks, which cocoex would silently replace by something else."""
        suite = _SUITES[self.suite]
        for kind, chosen, known in (
            ("function", self.chosen_functions, suite.functions),
            ("dimension", self.dimensions, suite.dimensions),
        ):
            if absent := [value for value in chosen if value not in known]:
                has_gaps = len(known) <= known[-1] - known[0]
                choices = listing(known) if has_gaps else f"{known[0]} to {known[-1]}"
                raise ValueError(f"{self.suite} has no {kind} {listing(absent)}, only {choices}")
        if any(self.mixtures.values()) and self.suite != MA_BBOB:
            raise ValueError(f"only the suite {MA_BBOB} has `mixtures`")
        if self.cocopp and (self.suite == MA_BBOB or not self.names):
            raise ValueError(f"`cocopp` needs runs on one of COCO's suites: {listing(SUITES)}")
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
