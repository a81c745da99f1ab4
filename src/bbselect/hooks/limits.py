"""Find out from the parameters, before a run starts, whether one of its later steps would fail."""

from collections.abc import Collection
from importlib.util import find_spec

from kedro.io import DataCatalog
from kedro.pipeline import Pipeline

from bbselect.errors import InputError
from bbselect.formats.extras import require
from bbselect.hooks.modeling_checks import check_against_problems, check_own_features
from bbselect.hooks.optimizer_checks import check_optimizers, check_settings
from bbselect.hooks.suites import check_suites_are_as_listed, count_problems
from bbselect.landscape.ela.design import MAX_POINTS
from bbselect.pipelines.benchmarking import BenchmarkingParameters
from bbselect.pipelines.features import FeatureParameters
from bbselect.pipelines.instance_selection import InstanceSelectionParameters
from bbselect.pipelines.instance_selection.parameters import RoundParameters
from bbselect.pipelines.measure_parameters import MeasureParameters
from bbselect.pipelines.performance import PerformanceParameters
from bbselect.problems.sampling import FUNCTIONS
from bbselect.running.capacity import check_fits_in_memory
from bbselect.selection.instance_sets import bbob_set_counts

_MADE_BY_EVALUATING = {
    "runs",
    "round_runs",
    "feature_shards",
    "own_feature_shards",
    "unscaled_runs",
    "policy_training",
}
# These datasets are made from the paper's measure only, for the reason given.
_NEED_AOCC = {
    "added_runs": "the shipped results hold no hitting times",
    "shipped_performance": "`redraw` takes the shipped results for AOCC",
    "advisors": "`advice` and `selector_study` predict AOCC",
}


def check_study_is_possible(pipeline: Pipeline, catalog: DataCatalog) -> None:
    """Make the checks that apply to this run, which is recognised by the datasets that it makes."""
    made = pipeline.all_outputs()
    runs_optimizers = bool(made & {"runs", "added_runs", "round_runs"})
    if made & _MADE_BY_EVALUATING and "problems" in pipeline.inputs():
        _check_problems_are_functions(catalog)
        check_suites_are_as_listed(catalog)
    _check_measure(pipeline, catalog)
    if "round_runs" in made or (runs_optimizers and "selectors" in made):
        catalog.load("params:modeling").portfolio_among(catalog.load("params:performance").names)
    draws_sets = "instance_sets" in made and "round_performance" not in pipeline.datasets()
    if draws_sets and "features_file" not in pipeline.inputs():
        smallest = min(sum(kinds) for kinds in _problem_counts(made, catalog))
        catalog.load("params:instance_selection").design.check_fit(smallest)
    if "runs" in made:
        _check_study_fits_in_memory(made, catalog)
    if "benchmark_shards" in made:
        _check_benchmark_fits_in_memory(catalog.load("params:benchmarking"))
    if "shipped_problems" in made and catalog.exists("shipped_problems"):
        _check_shipped_study_is_not_larger(catalog)
    if "cocopp_pages" in made and catalog.load("params:benchmarking").cocopp:
        require("cocopp", "benchmarking.cocopp")
    if "solver_problems" in made:
        _check_only_on(made, catalog)
    if {"instance_sets", "policy_training"} <= made:
        _check_policy_sets(made, catalog)
    if "explanations" in made and runs_optimizers and draws_sets:
        _check_explained_set(made, catalog)
    if "explanations" in made and "problems" in pipeline.inputs():
        check_against_problems(catalog.load("problems"), pipeline, catalog)
    if "own_feature_shards" in made and "features_file" not in pipeline.inputs():
        check_own_features(catalog, min(_dimensions(made, catalog)))
    _check_optional_packages(made, catalog)
    if "feature_shards" in made:
        _check_features(catalog.load("params:features"), _dimensions(made, catalog))
    if runs_optimizers:
        parameters = catalog.load("params:performance")
        check_optimizers(parameters, _dimensions(made, catalog), parameters.budget_factor)
    if "validation.library_runs" in made:
        parameters = catalog.load("params:validation")
        check_settings(parameters.solvers, parameters.problems.dimensions)
    if "benchmark_shards" in made:
        parameters = catalog.load("params:benchmarking")
        check_optimizers(parameters, parameters.dimensions, parameters.budget_factor)


def _problem_counts(made: Collection[str], catalog: DataCatalog) -> list[tuple[int, int]]:
    """Return the number of BBOB problems and of other problems in each dimension."""
    if "problems" in made:
        generation = catalog.load("params:generation")
        listed = count_problems(generation.parts)
        if not generation.has_mixtures:
            return [(0, count) for count in listed.values()]
        bbob = FUNCTIONS * generation.bbob_instances
        others = generation.problem_count(catalog.load("problem_folder")) - bbob
        return [(bbob, others + listed[dimension]) for dimension in generation.dimensions]
    kinds = catalog.load("problems").groupby("dimension")["kind"]
    return [(int(kind.eq("bbob").sum()), int(kind.ne("bbob").sum())) for _, kind in kinds]


def _check_measure(pipeline: Pipeline, catalog: DataCatalog) -> None:
    """Refuse a measure that lies beyond the runs, or that this run could not honour."""
    made = pipeline.all_outputs()
    reasons = [reason for name, reason in _NEED_AOCC.items() if name in made]
    if "features_file" in pipeline.inputs():
        reasons.append("imported results have their own, which own_data.measure names")
    if not (reasons or "params:measure" in pipeline.inputs()):
        return
    # Kedro validates only the parameters that the run's nodes read.
    runs = PerformanceParameters.model_validate(catalog.load("params:performance"))
    given = MeasureParameters.model_validate(catalog.load("params:measure"))
    measure = given.for_runs_of(runs.budget_factor)
    if reasons and not measure.is_papers:
        raise InputError(
            f"This run cannot measure the {measure.label}, because {reasons[0]}. "
            "Leave `measure` at its default."
        )


def check_rounds_can_be_followed(pipeline: Pipeline, catalog: DataCatalog) -> None:
    """Refuse rounds where the results are given, or where all of them are needed."""
    if not _rounds(catalog):
        return
    if pipeline.all_outputs() & _NEED_AOCC.keys() or "features_file" in pipeline.inputs():
        raise InputError(
            "instance_selection.rounds decides which runs a study makes. `redraw`, `own_data`, "
            "`shipping`, `advice` and `selector_study` work on whole tables, so set it to null."
        )


def _rounds(catalog: DataCatalog) -> RoundParameters | None:
    given = catalog.load("params:instance_selection")
    return InstanceSelectionParameters.model_validate(given).rounds


def _check_problems_are_functions(catalog: DataCatalog) -> None:
    if "components" not in catalog.load("problems"):
        raise InputError(
            "This run has to evaluate the problems, but the stored ones come from own_data and "
            "only have names. Run it in the data_dir of a study."
        )


def _check_study_fits_in_memory(made: Collection[str], catalog: DataCatalog) -> None:
    parameters = catalog.load("params:performance")
    counts = _problem_counts(made, catalog)
    if rounds := _rounds(catalog):
        counts = [(0, rounds.budget + rounds.test_problems)] * len(counts)
    each = sum(bbob * parameters.bbob_runs + others * parameters.runs for bbob, others in counts)
    optimizers = len(parameters.names) - len(parameters.only_on)
    _check_fits_in_memory(each * optimizers, "performance.runs or performance.bbob_runs")


def _check_benchmark_fits_in_memory(parameters: BenchmarkingParameters) -> None:
    problems = count_problems(parameters.parts if parameters.names else []).total()
    problems += sum(parameters.mixtures.values()) * len(parameters.dimensions)
    settings = len(parameters.outlier_levels) * len(parameters.names)
    _check_fits_in_memory(problems * settings * parameters.runs, "benchmarking.runs")


def _check_fits_in_memory(runs: int, parameter: str) -> None:
    """Runs are computed in shards, but the next step loads them all as one table."""
    check_fits_in_memory(runs, f"Lower {parameter}, or use fewer problems or optimizers.")


def _check_shipped_study_is_not_larger(catalog: DataCatalog) -> None:
    shipped, ours = (len(catalog.load(name)) for name in ("shipped_problems", "problems"))
    if ours < shipped:
        raise InputError(
            f"This study's {ours:,} problems would replace {shipped:,} shipped ones. "
            "Set shipped_dir to another folder."
        )


def _dimensions(made: Collection[str], catalog: DataCatalog) -> list[int]:
    if "problems" in made:
        return catalog.load("params:generation").dimensions
    return catalog.load("problems")["dimension"].unique().tolist()


def _bbob_set_counts(made: Collection[str], catalog: DataCatalog) -> dict[int, int]:
    if "problems" not in made:
        return bbob_set_counts(catalog.load("problems"))
    generation = catalog.load("params:generation")
    instances = generation.bbob_instances if generation.has_mixtures else 0
    return {FUNCTIONS * instances: 1, FUNCTIONS: instances} if instances else {}


def _check_policy_sets(made: Collection[str], catalog: DataCatalog) -> None:
    """Refuse to train the policy on sets that this run will not draw."""
    policy, design = catalog.load("params:policy"), catalog.load("params:instance_selection").design
    if policy.uses_instance_sets:
        wanted = policy.instance_sets
        try:
            design.check_has(_bbob_set_counts(made, catalog), wanted.method, wanted.size, 1)
        except InputError as error:
            raise InputError(f"policy.instance_sets cannot be met. {error}") from None


def _check_only_on(made: Collection[str], catalog: DataCatalog) -> None:
    """Refuse an `only_on` that names a set which the study does not have."""
    bbob_counts = _bbob_set_counts(made, catalog)
    design = catalog.load("params:instance_selection").design
    for name, chosen in catalog.load("params:performance").only_on.items():
        try:
            design.check_has(bbob_counts, **chosen.model_dump())
        except InputError as error:
            raise InputError(f"The `only_on` of {name} cannot be met. {error}") from None


def _check_explained_set(made: Collection[str], catalog: DataCatalog) -> None:
    if chosen := catalog.load("params:modeling").explain.trained_on:
        design = catalog.load("params:instance_selection").design
        try:
            design.check_has(_bbob_set_counts(made, catalog), **chosen.model_dump())
        except InputError as error:
            raise InputError(f"modeling.explain.trained_on cannot be met. {error}") from None


def _check_optional_packages(made: Collection[str], catalog: DataCatalog) -> None:
    if "selector_choices" in made and catalog.load("params:selector_study").peer_sizes:
        _require("asf", "selector_study.peer_sizes", "null")
    if "ngopt_runs" in made and catalog.load("params:advice").ngopt_problems:
        _require("nevergrad", "advice.ngopt_problems", "0")


def _require(package: str, parameter: str, off: str) -> None:
    if not find_spec(package):
        raise InputError(
            f"{parameter} needs the package {package}, which is not installed. "
            f"Run `pip install {package}`, or set the parameter to {off}."
        )


def _check_features(parameters: FeatureParameters, dimensions: list[int]) -> None:
    factor, lowest, highest = parameters.points_factor, min(dimensions), max(dimensions)
    if factor * highest > MAX_POINTS:
        raise InputError(
            f"features.points_factor is {factor:,}, which makes {factor * highest:,} points in "
            f"{highest}d. A sample has at most {MAX_POINTS:,}."
        )
    if parameters.ic_start >= factor * lowest:
        raise InputError(
            f"features.ic_start is {parameters.ic_start:,}, but the points of a {lowest}d sample "
            f"are numbered 0 to {factor * lowest - 1:,}."
        )
    if parameters.engine == "libraries" and not find_spec("pflacco"):
        raise InputError(
            "features.engine is `libraries`, which needs `pip install --no-deps pflacco==1.2.2`."
        )
