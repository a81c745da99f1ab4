"""What a comparison needs to know of a suite: its targets, its groups and what is measured."""

from dataclasses import dataclass, field, replace

from bbselect.assessment.function_groups import Groups, groups_of
from bbselect.running.targets import (
    ALL_TARGETS,
    CONSTRAINED_TARGETS,
    HYPERVOLUME_TARGETS,
    USUAL_TARGETS,
    Targets,
)


@dataclass(frozen=True)
class SuiteDescription:
    """How results on a suite are measured and summarised.

    Attributes:
        targets: The targets of its ECDFs and ERTs. Their hitting times are in `targets.columns`.
        precision: What the column `precision` and the targets measure, as the label of an axis.
        evaluations: What a runtime counts, as the label of an axis.
        measure: Whole sentences that define the two for a reader.
        outliers: A sentence on what else than the one value has outliers, if anything.
        groups: The functions in each group. Groups may overlap, and there may be none.
        recorded: The targets whose hitting times a table of runs holds. They include `targets`.
    """

    targets: Targets = USUAL_TARGETS
    precision: str = "precision"
    evaluations: str = "evaluations"
    measure: str = "A precision is the distance of the best value so far to the least value."
    outliers: str = ""
    groups: Groups = field(default_factory=dict)
    recorded: Targets = USUAL_TARGETS


_USUAL = SuiteDescription()
_MIXED_INTEGER = SuiteDescription(
    measure=f"{_USUAL.measure} Four in five variables are integers. An optimizer for real "
    "variables has its points rounded."
)
_CONSTRAINED = SuiteDescription(
    CONSTRAINED_TARGETS,
    precision="precision + violation",
    evaluations="f + g evaluations",
    measure="A precision is how far a point's value f lies above the least feasible value, plus "
    "the sum of its violations of the m constraints g. A runtime counts the evaluations of f and "
    "those of g, where all m constraints at one point count once.",
    outliers="Each constraint has outliers of its own, so a feasible point can look infeasible.",
)
_BIOBJECTIVE = SuiteDescription(
    HYPERVOLUME_TARGETS,
    precision="hypervolume gap",
    measure="A precision is the hypervolume gap: how far the hypervolume of all points so far "
    "falls short of COCO's reference value, with the objectives scaled from the ideal point (0) to "
    "the nadir (1). Until a point dominates the nadir, the hypervolume is minus the least distance "
    "to one that would. A run that beats the reference value has a negative gap.",
    outliers="Each of the two objectives has outliers of its own.",
    recorded=ALL_TARGETS,
)
_BY_SUITE = {
    "bbob-mixint": _MIXED_INTEGER,
    "bbob-constrained": _CONSTRAINED,
    **dict.fromkeys(("bbob-biobj", "bbob-biobj-ext", "bbob-biobj-mixint"), _BIOBJECTIVE),
}


def describe(suite: str) -> SuiteDescription:
    """Describe any suite, including a user's own and one that is known only from logs."""
    return replace(_BY_SUITE.get(suite, _USUAL), groups=groups_of(suite))
