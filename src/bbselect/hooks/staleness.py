"""Record how each stored dataset was made, and refuse to use one that is out of date."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cache, partial
from typing import Any

from kedro.framework import project
from kedro.framework.context import KedroContext
from kedro.framework.hooks import hook_impl
from kedro.io import DataCatalog, MemoryDataset
from kedro.pipeline import Node, Pipeline
from pydantic_core import to_jsonable_python

from bbselect.datasets.catalog_files import dependencies
from bbselect.datasets.shards import ShardDataset
from bbselect.errors import InputError, listing
from bbselect.fingerprints import fingerprint
from bbselect.hooks.configured import parameter_models, run_settings
from bbselect.pipeline_registry import STUDY
from bbselect.pipelines.benchmarking import BenchmarkingParameters
from bbselect.pipelines.generation import GenerationParameters
from bbselect.pipelines.modeling import ModelingParameters
from bbselect.pipelines.solver_parameters import AlgorithmParameters
from bbselect.pipelines.transfer_parameters import TransferParameters
from bbselect.problems.suites.own import OwnSuite
from bbselect.running.own_code import OwnCode
from bbselect.workflow.provenance import SHIPPED_PREFIX, Origin, Provenance, Settings, StaleReason


class StalenessHooks:
    """Keeps a record of the settings and inputs behind each stored dataset.

    A dataset is out of date when any of those differs from what the present run would use.
    """

    @hook_impl
    def after_context_created(self, context: KedroContext) -> None:
        self._context = context

    @hook_impl(trylast=True)
    def before_pipeline_run(
        self, run_params: dict[str, Any], pipeline: Pipeline, catalog: DataCatalog
    ) -> None:
        self._pipeline, self._catalog = pipeline, catalog
        self._requested = run_params["pipeline_names"] or []
        self._settings = cache(partial(_settings, self._context.config_loader["parameters"]))
        self._code = cache(partial(_code_versions, self._context.config_loader["parameters"]))
        data_dir = run_settings(self._context, run_params).data_dir
        self._provenance = Provenance(data_dir, partial(dependencies, catalog), self._settings)
        self._origins: dict[Node, Origin] = {}
        # Fill the cache now, because the user may edit a solver's source during the run.
        for root in _parameters_among(pipeline.inputs()):
            self._settings(root)
            self._code(root)
        self._check(pipeline.inputs())
        if run_params["only_missing_outputs"]:
            kept = [name for name in self._stored(pipeline.all_outputs()) if catalog.exists(name)]
            self._check(kept, "Run without --only-missing-outputs. Valid shards are still reused.")

    @hook_impl
    def before_node_run(self, node: Node) -> None:
        # Check again, because this run may have replaced a dataset that an input was made from.
        self._check(node.inputs)
        if any(map(self._is_recorded, node.outputs)):
            # Fingerprint the inputs first, because the user may edit a file while the node runs.
            sources = sorted(set(self._sources(node)))
            roots = _parameters_among(sources)
            self._origins[node] = Origin(
                self._pipeline_of(node),
                settings={root: self._settings(root) for root in roots},
                inputs={name: self._provenance.content(name) for name in self._stored(sources)},
                code={name: it for root in roots for name, it in self._code(root).items()},
            )

    @hook_impl
    def before_dataset_saved(self, dataset_name: str, node: Node) -> None:
        if self._is_recorded(dataset_name):
            # This unfinished record marks the dataset as out of date if saving is interrupted.
            self._provenance.write(dataset_name, Origin(self._origins[node].pipeline))

    @hook_impl
    def after_dataset_saved(self, dataset_name: str, node: Node) -> None:
        if self._is_recorded(dataset_name):
            origin, content = self._origins[node], self._provenance.content(dataset_name)
            dataset = self._catalog.get(dataset_name)
            files_read = dataset.files_read() if isinstance(dataset, ShardDataset) else {}
            self._provenance.finish(dataset_name, replace(origin, files_read=files_read))
            if dataset_name == "problems":
                # The node's other outputs describe these problems, so they depend on them too.
                origin.inputs[dataset_name] = content

    def _check(self, names: Collection[str], advice: str | None = None) -> None:
        if not (reasons := self._provenance.stale_reasons(self._stored(names))):
            return
        stale = sorted({reason.dataset for reason in reasons}.intersection(names))
        rerun = _in_study_order(self._pipelines_to_rerun(reasons))
        raise InputError(
            f"Stored results are out of date ({listing(stale, 3)}): {_causes(reasons)}.\n"
            + (advice or f"Undo the change, or first run with --pipelines {rerun}")
        )

    def _pipelines_to_rerun(self, reasons: list[StaleReason]) -> set[str]:
        """Return the pipelines behind these reasons, and those behind their own stale inputs."""
        names: set[str] = set()
        while new := {reason.pipeline for reason in reasons} - names:
            names |= new
            pipelines = (project.pipelines[name] for name in new.intersection(project.pipelines))
            needed = {dataset for pipeline in pipelines for dataset in pipeline.inputs()}
            stored = [name for name in self._stored(needed) if self._catalog.exists(name)]
            reasons = self._provenance.stale_reasons(stored)
        return names

    def _sources(self, node: Node) -> Iterator[str]:
        """Yield a node's inputs. For an in-memory input, also yield what it was made from."""
        for name in node.inputs:
            yield name
            if name in self._pipeline.all_outputs() and not self._stored([name]):
                yield from self._sources(*self._pipeline.only_nodes_with_outputs(name).nodes)

    def _stored(self, names: Collection[str]) -> list[str]:
        datasets = {name: self._catalog.get(name) for name in sorted(names)}
        return [name for name, it in datasets.items() if not isinstance(it, MemoryDataset | None)]

    def _is_recorded(self, name: str) -> bool:
        return bool(self._stored([name])) and not name.startswith(SHIPPED_PREFIX)

    def _pipeline_of(self, node: Node) -> str:
        """Return the pipeline to suggest when this node's outputs have to be made again.

        A requested pipeline is preferred. For example, `redraw` takes minutes, but shares nodes
        with pipelines that take hours.
        """
        candidates = (
            *(name for name in self._requested if name != "__default__"),
            *STUDY,
            *project.pipelines,
        )
        return next(name for name in candidates if node in project.pipelines[name].nodes)


def _causes(reasons: list[StaleReason]) -> str:
    return listing(dict.fromkeys(reason.cause for reason in reasons if reason.cause), 4)


def _in_study_order(named: set[str]) -> str:
    """List the pipelines in the study's order. Leave out any that is a part of another one."""
    steps = {name: set(it.nodes) for name, it in project.pipelines.items() if name in named}
    return ",".join(name for name in steps if not any(steps[name] < it for it in steps.values()))


def _parameters_among(names: Collection[str]) -> list[str]:
    return [name.removeprefix("params:") for name in names if name.startswith("params:")]


def _validated(parameters: dict[str, Any], root: str) -> Any:
    given = dict(_leaves("", parameters, until=root)).get(root)
    model = parameter_models().get(root)
    return model.model_validate(given) if model else given


def _code_versions(parameters: dict[str, Any], root: str) -> dict[str, str]:
    """Return the versions of the user's suites or solvers, for readers without a configuration."""
    value = _validated(parameters, root)
    codes: list[object] = []
    if isinstance(value, GenerationParameters):
        codes = [part.suite.code for part in value.parts if isinstance(part.suite, OwnSuite)]
    elif isinstance(value, AlgorithmParameters):
        codes = [OwnCode(it.function) for it in value.solvers.values() if it.function]
    return {code.reference: code.version for code in codes if isinstance(code, OwnCode)}


def _settings(parameters: dict[str, Any], root: str) -> Settings:
    """Return the values under one top-level parameter, by their dotted names.

    An own solver, suite, selector or feature function is represented by a fingerprint of its code.
    """
    value = _validated(parameters, root)
    parts = value.parts if isinstance(value, GenerationParameters | BenchmarkingParameters) else []
    settings: Settings = {
        f"the suite {suite.name}": {"fingerprint": suite.key}
        for suite in (part.suite for part in parts)
        if isinstance(suite, OwnSuite)
    }
    for code in (
        value.own_code if isinstance(value, ModelingParameters | TransferParameters) else []
    ):
        settings[f"the code of {code.reference}"] = {"fingerprint": code.version}
    if not isinstance(value, AlgorithmParameters):
        return settings | dict(_leaves(root, to_jsonable_python(value)))
    settings |= _leaves(root, value.model_dump(exclude={"solvers"}))
    only_on = value.only_on
    for solver in value.own_solvers():
        chosen = only_on.get(solver.name)
        settings[f"the solver {solver.name}"] = {
            "fingerprint": fingerprint(solver.version, chosen and chosen.model_dump())
        }
    return settings


def _leaves(name: str, value: Any, until: str | None = None) -> Iterator[tuple[str, Any]]:
    """Flatten nested dicts into dotted names. The value named `until` is left whole."""
    if isinstance(value, dict) and name != until:
        for key, part in value.items():
            yield from _leaves(f"{name}.{key}".removeprefix("."), part, until)
    else:
        yield name, value
