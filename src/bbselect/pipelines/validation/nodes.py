"""The nodes that compare the compiled functions, features and optimizers with references."""

import pandas as pd

from bbselect.assessment.agreement import (
    agreement_with_libraries,
    agreement_with_published,
    feature_errors,
    place_among,
)
from bbselect.assessment.function_errors import function_errors
from bbselect.formats.published import Published
from bbselect.landscape.ela.features import FEATURE_NAMES
from bbselect.optimizers.registry import Algorithm, built_in
from bbselect.pipelines.validation.parameters import ValidationParameters
from bbselect.problems.table import KEY, with_bbob_instances
from bbselect.workflow.shard import Shard
from bbselect.workflow.validation_shards import (
    PUBLISHED_BUDGET_FACTOR,
    PUBLISHED_INSTANCES,
    feature_shards_as_published,
    feature_shards_of_both_engines,
    library_variants,
    optimizer_shards,
)


def choose_problems(parameters: ValidationParameters, published: Published | None) -> pd.DataFrame:
    """Take the first published problems if there are any, and otherwise random ones."""
    mixtures = parameters.problems.mixtures(published.definitions if published else None)
    return with_bbob_instances(mixtures, parameters.problems.bbob_instances)


def list_published_problems(
    parameters: ValidationParameters, published: Published | None
) -> pd.DataFrame:
    if not published:
        return pd.DataFrame(columns=[*KEY, "kind", "components"])
    everything = parameters.problems.model_copy(update={"first_of_folder": None})
    return with_bbob_instances(everything.mixtures(published.definitions), PUBLISHED_INSTANCES)


def compare_functions(parameters: ValidationParameters) -> pd.DataFrame:
    return function_errors(parameters.function_dimensions, parameters.seed)


def sample_on_both_engines(problems: pd.DataFrame, parameters: ValidationParameters) -> list[Shard]:
    return feature_shards_of_both_engines(
        problems, parameters.feature_problems, parameters.points_factor, parameters.seed
    )


def sample_as_published(problems: pd.DataFrame) -> list[Shard]:
    return feature_shards_as_published(problems)


def compare_features(
    both_engines: pd.DataFrame, as_published: pd.DataFrame, published: Published | None
) -> pd.DataFrame:
    """Count the values that agree and find the largest error, for each reference and feature."""
    by_engine = dict(list(both_engines.groupby("engine")))
    pairs = {"pflacco, as installed": (by_engine["compiled"], by_engine["libraries"])}
    if published:
        pairs["published"] = as_published, published.features
    tables = [
        feature_errors(_feature_values(ours), _feature_values(theirs), reference)
        for reference, (ours, theirs) in pairs.items()
    ]
    return pd.concat(tables, ignore_index=True)


def run_libraries(problems: pd.DataFrame, parameters: ValidationParameters) -> list[Shard]:
    conditions = parameters.library_runs, parameters.budget_factor, parameters.seed
    shards: list[Shard] = []
    for name in parameters.algorithms:
        variants = library_variants(name, parameters.detuned.get(name))
        python = parameters.cobyla_python if name == "RCobyla" else None
        shards += optimizer_shards(problems, variants, *conditions, python)
    return shards + optimizer_shards(problems, parameters.configured("libraries"), *conditions)


def run_compiled(problems: pd.DataFrame, parameters: ValidationParameters) -> list[Shard]:
    optimizers = [*map(built_in, parameters.algorithms), *parameters.configured("compiled")]
    return _compiled_shards(problems, optimizers, parameters.budget_factor, parameters)


def run_as_published(
    problems: pd.DataFrame, published: Published | None, parameters: ValidationParameters
) -> list[Shard]:
    known = set(published.performance["algorithm"]) if published else set()
    optimizers = [built_in(name) for name in parameters.algorithms if name in known]
    return _compiled_shards(problems, optimizers, PUBLISHED_BUDGET_FACTOR, parameters)


def place_library_runs(
    library: pd.DataFrame, compiled: pd.DataFrame, parameters: ValidationParameters
) -> pd.DataFrame:
    return place_among(library, compiled, parameters.seed)


def judge_against_libraries(placed: pd.DataFrame) -> pd.DataFrame:
    return agreement_with_libraries(placed)


def pair_with_published(compiled: pd.DataFrame, published: Published | None) -> pd.DataFrame:
    labels = [*KEY, "algorithm"]
    if not published or compiled.empty:
        return pd.DataFrame(columns=[*labels, "aocc", "compiled"])
    means = compiled.groupby(labels, as_index=False).agg(compiled=("aocc", "mean"))
    return published.performance.merge(means, on=labels)


def judge_against_published(paired: pd.DataFrame, placed: pd.DataFrame) -> pd.DataFrame:
    return agreement_with_published(paired, placed)


def _compiled_shards(
    problems: pd.DataFrame,
    optimizers: list[Algorithm],
    budget_factor: int,
    parameters: ValidationParameters,
) -> list[Shard]:
    runs, seed = parameters.compiled_runs, parameters.seed
    return optimizer_shards(problems, optimizers, runs, budget_factor, seed)


def _feature_values(table: pd.DataFrame) -> pd.DataFrame:
    return table.set_index(KEY)[list(FEATURE_NAMES)]
