from typing import Annotated, Self

from pydantic import Field, NonNegativeInt, model_validator

from bbselect.formats.problem_folder import ProblemDefinitions
from bbselect.pipelines.parameters import Dimension, Parameters, Seed, SetOf
from bbselect.pipelines.suite_parameters import Suites, check_parts
from bbselect.problems.many_affine import ManyAffine
from bbselect.problems.sampling import FUNCTIONS, INSTANCES, random_problem
from bbselect.problems.table import MA_BBOB
from bbselect.workflow.suite_shards import SuitePart

MOST_PROBLEMS = 1_000_000
_FEW_COMPONENTS = range(2, 6)


class MixtureParameters(Parameters):
    """Says which MA-BBOB problems there are."""

    dimensions: SetOf[Dimension]
    with_few_components: NonNegativeInt
    with_many_components: NonNegativeInt
    bbob_instances: Annotated[int, Field(ge=0, le=INSTANCES)]
    seed: Seed
    first_of_folder: Annotated[int, Field(ge=1)] | None = None

    @property
    def counts(self) -> dict[int, int]:
        """The number of mixtures to generate for each number of components."""
        return {
            k: self.with_few_components if k in _FEW_COMPONENTS else self.with_many_components
            for k in range(2, FUNCTIONS + 1)
        }

    def mixtures(self, given: ProblemDefinitions | None) -> dict[int, dict[str, ManyAffine]]:
        """Return the mixtures of each dimension by name: the given ones, or else random ones."""
        if given:
            return {d: given.problems(d, self.first_of_folder) for d in self.dimensions}
        return {
            dimension: {
                f"k{k:02}-{number:04}": random_problem(dimension, k, number, self.seed)
                for k, count in self.counts.items()
                for number in range(count)
            }
            for dimension in self.dimensions
        }

    def problem_count(self, given: ProblemDefinitions | None) -> int:
        """Count the MA-BBOB problems that each dimension gets."""
        mixtures = (
            len(given.weights[: self.first_of_folder]) if given else sum(self.counts.values())
        )
        return mixtures + FUNCTIONS * self.bbob_instances

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        generated = sum(self.counts.values())
        if generated * len(self.dimensions) > MOST_PROBLEMS:
            raise ValueError(f"a study has at most {MOST_PROBLEMS:,} generated problems")
        return self


class GenerationParameters(MixtureParameters):
    suites: Suites | None = None

    @property
    def suite_names(self) -> list[str]:
        return [it.name for it in self.suites] if self.suites else [MA_BBOB]

    @property
    def has_mixtures(self) -> bool:
        return MA_BBOB in self.suite_names

    @property
    def parts(self) -> list[SuitePart]:
        """What is wanted of each suite besides MA-BBOB."""
        return [it.part(self.dimensions) for it in self.suites or () if it.name != MA_BBOB]

    @model_validator(mode="after")
    def _fits_the_suites(self) -> Self:
        for suite in self.suites or ():
            if suite.name == MA_BBOB and (suite.functions or suite.instances):
                raise ValueError(
                    f"{MA_BBOB} takes no `functions` or `instances` here. Its size is set by "
                    "with_few_components, with_many_components and bbob_instances"
                )
            if suite.name == "bbob-noisy":
                raise ValueError(
                    "bbob-noisy gives its noise-free values only to COCO's log, so it runs only "
                    "in the pipeline `benchmarking`"
                )
        if self.suites:
            check_parts([it.part(self.dimensions) for it in self.suites], self.dimensions)
        return self
