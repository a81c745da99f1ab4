"""Refuse a run that cannot succeed, before its long work starts."""

from typing import Any

from kedro.framework import project
from kedro.framework.context import KedroContext
from kedro.framework.hooks import hook_impl
from kedro.io import DataCatalog
from kedro.pipeline import Pipeline
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from bbselect.datasets.catalog_files import configured_path
from bbselect.errors import InputError, did_you_mean, listing, unknown
from bbselect.hooks.configured import parameter_models
from bbselect.hooks.limits import check_rounds_can_be_followed, check_study_is_possible
from bbselect.hooks.modeling_checks import check_against_problems
from bbselect.hooks.suites import check_suites_fit
from bbselect.pipeline_registry import ON_REQUEST, STUDY


class PreflightHooks:
    @hook_impl
    def after_context_created(self, context: KedroContext) -> None:
        _check_parameters(context.config_loader["parameters"], context.config_loader["globals"])

    @hook_impl
    def before_pipeline_run(self, pipeline: Pipeline, catalog: DataCatalog) -> None:
        check_suites_fit(pipeline, catalog)
        check_rounds_can_be_followed(pipeline, catalog)
        _check_inputs_exist(pipeline, catalog)
        check_study_is_possible(pipeline, catalog)
        self._pipeline = pipeline

    @hook_impl
    def after_node_run(self, catalog: DataCatalog, outputs: dict[str, Any]) -> None:
        if "problems" in outputs:
            check_against_problems(outputs["problems"], self._pipeline, catalog)


def _check_parameters(parameters: dict[str, Any], global_settings: dict[str, Any]) -> None:
    """Refuse unknown parameters and impossible values, with one line for each.

    Kedro would ignore a misspelt top-level name, and print a long report for the other mistakes.
    """
    models = parameter_models()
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
    """Return one of pydantic's errors as a sentence that names the parameter."""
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
    """Refuse a run whose inputs are not stored, and name every pipeline that must run first."""
    missing = sorted(name for name in pipeline.inputs() if not catalog.exists(name))
    to_run_first: set[str] = set()
    pending, seen = list(missing), set(missing) | pipeline.all_outputs()
    while pending:
        name = pending.pop()
        if (producer := _pipeline_that_makes(name)) is None:
            place = configured_path(catalog, name) or "the catalog"
            hint = " Set shipped_dir to a checkout's data/shipped." * name.startswith("shipped_")
            raise InputError(
                f"This run needs {name}, which it cannot make. Looked in {place}.{hint}"
            )
        to_run_first.add(producer)
        needed = project.pipelines[producer].inputs() - seen
        seen |= needed
        pending += [name for name in needed if not catalog.exists(name)]
    if missing:
        in_order = (name for name in project.pipelines if name in to_run_first)
        raise InputError(
            f"This run needs earlier outputs that are not stored: {listing(missing)}. "
            f"First run with --pipelines {','.join(in_order)}"
        )


def _pipeline_that_makes(dataset: str) -> str | None:
    """Never suggest `shipping`, because its input is a whole study that the user does not have."""
    names = (name for name in (*STUDY, *ON_REQUEST) if name != "shipping")
    return next((name for name in names if dataset in project.pipelines[name].all_outputs()), None)
