"""Refuse a run that would replace one of its own inputs, or a file that bbselect did not write."""

from pathlib import Path
from typing import Any

from kedro.framework.context import KedroContext
from kedro.framework.hooks import hook_impl
from kedro.io import DataCatalog
from kedro.pipeline import Pipeline

from bbselect.datasets.base import GivenDataset, LocalDataset
from bbselect.datasets.result_folders import ResultFoldersDataset
from bbselect.errors import InputError
from bbselect.hooks.configured import run_settings
from bbselect.workflow.ownership import ForeignFileError
from bbselect.workflow.provenance import files_of, is_as_recorded


class OwnershipHooks:
    @hook_impl
    def after_context_created(self, context: KedroContext) -> None:
        self._context = context

    @hook_impl
    def before_pipeline_run(
        self, run_params: dict[str, Any], pipeline: Pipeline, catalog: DataCatalog
    ) -> None:
        data_dir = run_settings(self._context, run_params).data_dir
        outputs = {name: catalog.get(name) for name in sorted(pipeline.all_outputs())}
        if run_params["only_missing_outputs"]:
            missing = [name for name, it in outputs.items() if not (it and it.exists())]
            at_risk = pipeline.only_nodes_with_outputs(*missing).all_outputs() if missing else set()
            outputs = {name: outputs[name] for name in sorted(at_risk)}
        _check_inputs_are_kept(pipeline, catalog, list(outputs.values()))
        foreign = [
            file
            for name, dataset in outputs.items()
            for file in _foreign_files(dataset, name, data_dir)
        ]
        if foreign:
            raise ForeignFileError(foreign)


def _check_inputs_are_kept(pipeline: Pipeline, catalog: DataCatalog, outputs: list[Any]) -> None:
    replaced = {file.resolve() for it in outputs for file in _replaced_files(it) if file.exists()}
    for name in sorted(pipeline.inputs()):
        if isinstance(given := catalog.get(name), GivenDataset | ResultFoldersDataset):
            for file in sorted(replaced.intersection(map(Path.resolve, files_of(given)))):
                raise InputError(
                    f"{name} reads {file}, which this run would replace. Move it elsewhere, or "
                    "choose another data_dir."
                )


def _replaced_files(dataset: Any) -> list[Path]:
    return dataset.replaced_files() if isinstance(dataset, LocalDataset) else files_of(dataset)


def _foreign_files(dataset: Any, name: str, data_dir: Path) -> list[Path]:
    """The record of origin vouches for what has no checksum: the user's dataset, or an old file."""
    is_ours = isinstance(dataset, LocalDataset)
    foreign = dataset.foreign_files() if is_ours else files_of(dataset)
    if not (foreign and is_as_recorded(dataset, name, data_dir)):
        return foreign
    if is_ours:
        dataset.claim_stored_files()
    return dataset.foreign_files() if is_ours else []
