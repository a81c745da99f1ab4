"""Refuse a run that cannot succeed, before its long work starts."""

from typing import Any

from kedro.framework import project
from kedro.framework.context import KedroContext
from kedro.framework.hooks import hook_impl
from kedro.io import DataCatalog
from kedro.pipeline import Pipeline
from kedro.validation import TypeExtractor
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from bbselect.errors import InputError, did_you_mean, listing, unknown
from bbselect.pipeline_registry import STUDY


class PreflightHooks:
    @hook_impl
    def after_context_created(self, context: KedroContext) -> None:
        _check_parameters(context.config_loader["parameters"], context.config_loader["globals"])

    @hook_impl
    def before_pipeline_run(self, pipeline: Pipeline, catalog: DataCatalog) -> None:
        _check_inputs_exist(pipeline, catalog)
        _check_study_is_possible(pipeline, catalog)


def _check_parameters(parameters: dict[str, Any], global_settings: dict[str, Any]) -> None:
    """Kedro would let a misspelt top-level key pass, and is wordy about the rest."""
    models = TypeExtractor(dict(project.pipelines)).extract_types_from_pipelines()
    for name, values in parameters.items():
        if name in models:
            try:
                models[name].model_validate(values)
            except ValidationError as error:
                causes = (_explain(name, values, cause) for cause in error.errors())
                raise InputError("\n".join(causes)) from None
        elif name not in global_settings:
            raise unknown("parameter", name, [*models, *global_settings])


def _explain(root: str, values: Any, error: ErrorDetails) -> str:
    name = ".".join(map(str, (root, *error["loc"])))
    if error["type"] == "extra_forbidden":
        *parents, key = error["loc"]
        for parent in parents:
            values = values[parent]
        hint = did_you_mean(str(key), [str(other) for other in values if other != key])
        return f"Unknown parameter {name}. {hint}"
    if error["type"] == "value_error":
        return f"Parameter {name}: {error['ctx']['error']}"
    if error["type"] == "missing":
        return f"Parameter {name} is missing."
    return f"Parameter {name} is {error['input']!r}. {error['msg']}."


def _check_inputs_exist(pipeline: Pipeline, catalog: DataCatalog) -> None:
    missing = {name for name in pipeline.inputs() if not catalog.exists(name)}
    if missing:
        needed = project.pipelines["__default__"].to_outputs(*missing).all_outputs()
        absent = {name for name in needed - pipeline.all_outputs() if not catalog.exists(name)}
        makers = [name for name in STUDY if project.pipelines[name].all_outputs() & absent]
        raise InputError(
            f"This run needs earlier outputs that are not stored: {listing(sorted(missing))}. "
            f"First run with --pipelines {','.join(makers)}"
        )


def _check_study_is_possible(pipeline: Pipeline, catalog: DataCatalog) -> None:
    """The checks that the late pipelines make anyway, from the parameters of the early ones."""
    made = pipeline.all_outputs()
    if {"runs", "selectors"} <= made:
        catalog.load("params:modeling").portfolio_among(
            catalog.load("params:performance").algorithms
        )
    if "instance_sets" in made and "features_file" not in pipeline.inputs():
        if "problems" in made:
            count = catalog.load("params:generation").problem_count(catalog.load("problem_folder"))
        else:
            count = catalog.load("problems").groupby("dimension").size().min()
        catalog.load("params:instance_selection").check_fit(count)
