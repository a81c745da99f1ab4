"""Record what makes each stored dataset, and refuse to build on one that is out of date."""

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
from bbselect.pipelines.solver_parameters import AlgorithmParameters
from bbselect.workflow.provenance import SHIPPED_PREFIX, Origin, Provenance, Settings, StaleReason


class StalenessHooks:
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
        data_dir = run_settings(self._context, run_params).data_dir
        self._provenance = Provenance(data_dir, partial(dependencies, catalog), self._settings)
        self._begun: dict[Node, Origin] = {}
        for root in _parameters_among(pipeline.inputs()):
            self._settings(root)  # kept as of now, whatever is edited or replaced during the run
        self._check(pipeline.inputs())
        if run_params["only_missing_outputs"]:
            kept = [name for name in self._stored(pipeline.all_outputs()) if catalog.exists(name)]
            self._check(kept, "Run without --only-missing-outputs; no shard is computed twice.")

    @hook_impl
    def before_node_run(self, node: Node) -> None:
        self._check(node.inputs)  # again: this run may have replaced what an input was made from
        if any(map(self._is_recorded, node.outputs)):
            # Now, since a given file may be edited while the step runs.
            sources = sorted(set(self._sources(node)))
            self._begun[node] = Origin(
                self._pipeline_of(node),
                settings={root: self._settings(root) for root in _parameters_among(sources)},
                inputs={name: self._provenance.content(name) for name in self._stored(sources)},
            )

    @hook_impl
    def before_dataset_saved(self, dataset_name: str, node: Node) -> None:
        if self._is_recorded(dataset_name):
            self._provenance.write(dataset_name, Origin(self._begun[node].pipeline))

    @hook_impl
    def after_dataset_saved(self, dataset_name: str, node: Node) -> None:
        if self._is_recorded(dataset_name):
            origin, content = self._begun[node], self._provenance.content(dataset_name)
            dataset = self._catalog.get(dataset_name)
            files_read = dataset.files_read() if isinstance(dataset, ShardDataset) else {}
            self._provenance.finish(dataset_name, replace(origin, files_read=files_read))
            if dataset_name == "problems":
                # Tables that come with their problems, as the user's do, fit no other problems.
                origin.inputs[dataset_name] = content

    def _check(self, names: Collection[str], advice: str | None = None) -> None:
        if not (reasons := self._provenance.stale_reasons(self._stored(names))):
            return
        stale = sorted({reason.dataset for reason in reasons}.intersection(names))
        raise InputError(
            f"Stored results are out of date ({listing(stale, 3)}): {_causes(reasons)}.\n"
            + (advice or f"Undo the change, or first run with --pipelines {_makers(reasons)}")
        )

    def _sources(self, node: Node) -> Iterator[str]:
        """A node's inputs, and those behind the ones that are only in memory."""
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
        """The one that was asked for: `redraw` shares steps with pipelines that take hours."""
        candidates = (
            *(name for name in self._requested if name != "__default__"),
            *STUDY,
            *project.pipelines,
        )
        return next(name for name in candidates if node in project.pipelines[name].nodes)


def _causes(reasons: list[StaleReason]) -> str:
    return listing(dict.fromkeys(reason.cause for reason in reasons if reason.cause), 4)


def _makers(reasons: list[StaleReason]) -> str:
    """In the order of the study, and without those that are part of another."""
    named = {reason.pipeline for reason in reasons}
    steps = {name: set(it.nodes) for name, it in project.pipelines.items() if name in named}
    return ",".join(name for name in steps if not any(steps[name] < it for it in steps.values()))


def _parameters_among(names: Collection[str]) -> list[str]:
    return [name.removeprefix("params:") for name in names if name.startswith("params:")]


def _settings(parameters: dict[str, Any], root: str) -> Settings:
    """The values under a parameter that can change a result."""
    given = dict(_leaves("", parameters, until=root)).get(root)
    model = parameter_models().get(root)
    value = model.model_validate(given) if model else given
    if not isinstance(value, AlgorithmParameters):
        return dict(_leaves(root, to_jsonable_python(value)))
    settings = dict(_leaves(root, value.model_dump(exclude={"solvers"})))
    for solver in value.own_solvers():
        chosen = value.only_on.get(solver.name)
        settings[f"the solver {solver.name}"] = {
            "fingerprint": fingerprint(solver.version, chosen and chosen.model_dump())
        }
    return settings


def _leaves(name: str, value: Any, until: str | None = None) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict) and name != until:
        for key, part in value.items():
            yield from _leaves(f"{name}.{key}".removeprefix("."), part, until)
    else:
        yield name, value
