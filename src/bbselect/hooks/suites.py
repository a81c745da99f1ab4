"""The checks before a run that concern its suites."""

from collections import Counter
from collections.abc import Iterable

from kedro.io import DataCatalog
from kedro.pipeline import Pipeline

from bbselect.errors import InputError
from bbselect.pipelines.generation import GenerationParameters
from bbselect.problems.table import MA_BBOB, is_from_suite
from bbselect.running.suite_table import suite_of
from bbselect.workflow.suite_shards import SuitePart

# These pipelines cannot use other suites. Each is recognised by one of its datasets.
_WITHOUT_SUITES = {
    "selector_splits": "selector_study",  # before `advice`, which is a part of it
    "unscaled_runs": "advice",
    "policy_training": "policy",
    "added_runs": "redraw",
    "shipped_problems": "shipping",
    "features_file": "own_data",
}


def count_problems(parts: Iterable[SuitePart]) -> Counter[int]:
    """Count the problems of each dimension. This finds a missing library or a broken suite too."""
    counts: Counter[int] = Counter()
    for part in parts:
        shard = part.listing
        shard.key()  # reads a user's code, and raises an error if a library is missing
        if part.suite.owner:
            counts.update(shard.compute()["dimension"])
        else:
            counts.update(problem.dimension for problem in part.chosen())
    return counts


def check_suites_fit(pipeline: Pipeline, catalog: DataCatalog) -> None:
    """Refuse steps and settings that need MA-BBOB problems, if the study has others or none."""
    # Kedro validates only the parameters that the run's nodes take.
    generation = GenerationParameters.model_validate(catalog.load("params:generation"))
    made = pipeline.all_outputs()
    if not generation.parts:
        return
    for dataset in filter(pipeline.datasets().__contains__, _WITHOUT_SUITES):
        raise InputError(
            f"The pipeline {_WITHOUT_SUITES[dataset]} cannot use generation.suites. Run it with "
            "that parameter set to null, in a data_dir of its own."
        )
    if "problems" in made and not generation.has_mixtures and catalog.load("problem_folder"):
        raise InputError(f"problem_folder is set, so generation.suites has to list {MA_BBOB}.")
    if "instance_sets" in made and "round_performance" not in pipeline.datasets():
        methods = catalog.load("params:instance_selection").methods
        if "weights" in methods:
            raise InputError(
                "The method `weights` needs the MA-BBOB weights of every problem, and "
                "generation.suites lists other suites. Take it out of instance_selection.methods."
            )


def check_suites_are_as_listed(catalog: DataCatalog) -> None:
    """Refuse to evaluate stored problems whose suite's code or library has changed."""
    problems = catalog.load("problems")
    if not (is_listed := is_from_suite(problems)).any():
        return
    versions = problems.loc[is_listed, ["suite", "suite_source", "suite_version"]]
    for name, source, version in versions.drop_duplicates().to_numpy():
        if suite_of(name, source).key != version:
            raise InputError(
                f"The code of the suite {name} has changed since its problems were listed. "
                "Run the study again from the pipeline generation."
            )
