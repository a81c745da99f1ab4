from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Self

from pydantic import Field, PositiveInt, field_serializer, model_validator

from bbselect.assessment.comparison import RankedBy
from bbselect.assessment.function_groups import FIRST_MIXTURE
from bbselect.errors import InputError, listing
from bbselect.optimizers.registry import BASELINES, Algorithm
from bbselect.pipelines.parameters import Parameters, Runs, Seed, SetOf, Share
from bbselect.pipelines.solver_parameters import AlgorithmParameters
from bbselect.pipelines.suite_parameters import Functions, Instances, Suites, check_parts
from bbselect.problems.coco import SUITES as COCO_SUITES
from bbselect.problems.coco import kind_of_suite
from bbselect.problems.instances import FUNCTIONS
from bbselect.problems.table import MA_BBOB
from bbselect.running.own_solver import OwnSolver
from bbselect.running.runs import check_can_run
from bbselect.running.targets import LARGEST_BUDGET, USUAL_TARGETS
from bbselect.workflow.suite_shards import SuitePart

_MOST_INSTANCES = 100
_DEFAULT = "default"  # in `algorithms`, it stands for the usual baselines of each suite

Components = Annotated[int, Field(ge=2, le=FUNCTIONS)]


class ComparisonParameters(Parameters):
    """The arguments of `bb.compare`, for the report."""

    focus: str | None = None
    measure: RankedBy | None = None
    budget_factor: PositiveInt | None = None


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
    comparison: ComparisonParameters = ComparisonParameters()
    coco_results: bool = False
    cocopp: bool
    export: bool

    @property
    def suite_names(self) -> list[str]:
        return [it.name for it in self.suite]

    @property
    def parts(self) -> list[SuitePart]:
        """What is wanted of each suite."""
        return [
            replace(
                part,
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

    @property
    def listed(self) -> list[str]:
        """The entries of `algorithms`, with the baselines of all suites in place of `default`."""
        return list(dict.fromkeys(name for it in self.suite_names for name in self._listed_for(it)))

    def algorithms_on(self, suite: str) -> list[Algorithm | OwnSolver]:
        """Return the optimizers that run on one suite: all but the baselines of other suites."""
        elsewhere = set(self.listed) - set(self._listed_for(suite)) - set(self.solvers)
        return [it for it in self.resolve() if it.name not in elsewhere]

    def keeps_log(self, suite: str) -> bool:
        """Whether to write COCO's result folders. Where cocoex evaluates, they come for free."""
        return suite != "bbob" or self.coco_results or self.cocopp

    def _listed_for(self, suite: str) -> list[str]:
        # An entry of `solvers` may be called "default" too.
        baselines = {} if _DEFAULT in self.solvers else {_DEFAULT: BASELINES[kind_of_suite(suite)]}
        return [name for entry in self.algorithms or () for name in baselines.get(entry, [entry])]

    @field_serializer("suite")
    def _one_suite_as_itself(self, suites: Suites) -> Any:
        typed = [it.model_dump() for it in suites]
        return typed[0] if len(typed) == 1 else typed

    @model_validator(mode="after")
    def _fits_the_suites(self) -> Self:
        """Refuse what a suite lacks, which cocoex would silently replace by something else."""
        self._check_dimensions()
        check_parts(self.parts, self.dimensions)
        if any(self.mixtures.values()) and MA_BBOB not in self.suite_names:
            raise ValueError(f"only the suite {MA_BBOB} has `mixtures`")
        for name in filter(partial(getattr, self), ("cocopp", "coco_results")):
            if not self.names:
                raise ValueError(f"`{name}` needs optimizers to run, so set it to false")
            if not COCO_SUITES.keys() & self.suite_names:
                raise ValueError(
                    f"`{name}` needs runs on one of COCO's suites: {listing(COCO_SUITES)}"
                )
        if self.budget_factor * max(self.dimensions) > LARGEST_BUDGET:
            raise ValueError(f"budget_factor times the dimension is at most {LARGEST_BUDGET:,}")
        return self

    def _check_dimensions(self) -> None:
        """Say what to set if COCO's suites lack a dimension. Only cocopp limits those of bbob."""
        limited = [it for it in self.suite_names if it in COCO_SUITES and it != "bbob"]
        if self.cocopp and "bbob" in self.suite_names:
            limited, subject = ["bbob"], "With `cocopp`, bbob has"
        elif limited == self.suite_names:
            subject = f"{' and '.join(limited)} {'has' if len(limited) == 1 else 'have'}"
        else:
            return
        known = sorted({d for suite in limited for d in COCO_SUITES[suite].dimensions})
        if absent := [d for d in self.dimensions if d not in known]:
            usable = [d for d in self.dimensions if d in known] or known[:1]
            raise InputError(
                f"{subject} no dimension {listing(absent)}, only {listing(known, 12)}. "
                f"Set benchmarking.dimensions to some of these, such as {usable}."
            )

    @model_validator(mode="after")
    def _optimizers_handle_the_suites(self) -> Self:
        own = {it.name: it for it in self.own_solvers()}
        for suite in self.suite_names:
            kind = kind_of_suite(suite)
            problems = f"the {kind} suite {suite}"
            listed = [it for it in self.algorithms_on(suite) if it.name not in own]
            advice = (
                f"Set benchmarking.algorithms to {_DEFAULT}, which there stands for "
                f"{listing(BASELINES[kind])}{', or to null for your solvers alone' * bool(own)}."
            )
            check_can_run(listed, kind, problems, advice)
            advice = (
                "Take it out of benchmarking.solvers. If it is a function that is written for such "
                f"problems, add `handles: [{kind}]` to its entry."
            )
            check_can_run(list(own.values()), kind, problems, advice)
        return self

    @model_validator(mode="after")
    def _solvers_and_targets_are_usable(self) -> Self:
        for name in self.only_on:
            raise ValueError(f"{name} has `only_on`, but there are no instance sets here")
        for precision in (*self.targets, self.scaling_target):
            USUAL_TARGETS.index(precision)
        if self.names and (self.comparison.budget_factor or 0) > self.budget_factor:
            raise ValueError("comparison.budget_factor must not be above budget_factor")
        return self
