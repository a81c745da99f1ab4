"""Refuse a run that would replace one of its own inputs, or a file that bbselect did not write."""

from pathlib import Path
from typing import Any

from kedro.framework.context import KedroContext
from kedro.framework.hooks import hook_impl
from kedro.io import DataCatalog
from kedro.pipeline import Pipeline

from bbselect.datasets.base import OwnedFiles
from bbselect.datasets.catalog_files import dependencies, replaced_files
from bbselect.datasets.folders import FolderDataset
from bbselect.datasets.safe_file import SafeFileMixin
from bbselect.errors import InputError
from bbselect.hooks.configured import run_settings
from bbselect.workflow.ownership import ForeignFileError, has_entry
from bbselect.workflow.provenance import SHIPPED_PREFIX, recorded_files


class OwnershipHooks:
    @hook_impl
    def after_context_created(self, context: KedroContext) -> None:
        self._context = context

    @hook_impl
    def before_pipeline_run(
        self, run_params: dict[str, Any], pipeline: Pipeline, catalog: DataCatalog
    ) -> None:
        data_dir = run_settings(self._context, run_params).data_dir
        outputs = sorted(pipeline.all_outputs())
        if run_params["only_missing_outputs"]:
            missing = [name for name in outputs if not catalog.exists(name)]
            at_risk = pipeline.only_nodes_with_outputs(*missing).all_outputs() if missing else set()
            outputs = sorted(at_risk)
        _check_inputs_are_kept(pipeline, catalog, outputs)
        if foreign := [file for it in outputs for file in _foreign_files(catalog, it, data_dir)]:
            raise ForeignFileError(foreign)


def _check_inputs_are_kept(pipeline: Pipeline, catalog: DataCatalog, outputs: list[str]) -> None:
    files = (file for name in outputs for file in replaced_files(catalog, name))
    replaced = {file.resolve() for file in files if file.exists()}
    for name in sorted(pipeline.inputs()):
        read = map(Path.resolve, dependencies(catalog, name).files)
        for file in sorted(replaced.intersection(read)):
            raise InputError(
                f"{name} reads {file}, which this run would replace. Move it elsewhere, or "
                "choose another data_dir."
            )


def _foreign_files(catalog: DataCatalog, name: str, data_dir: Path) -> list[Path]:
    """Return the files of an output that neither the ledger nor its record proves to be ours.

    The record covers dataset types that keep no ledger, and the files of version 0.1.0.
    """
    dataset = catalog.get(name)
    if isinstance(dataset, OwnedFiles):
        unlisted = dataset.foreign_files()
    else:
        unlisted = replaced_files(catalog, name)
    if not unlisted:
        return []
    recorded = set(recorded_files(data_dir, name, dependencies(catalog, name)))
    if isinstance(dataset, OwnedFiles):
        dataset.adopt(recorded.intersection(unlisted))
    # Version 0.1.0 recorded only a part of some folders, and nothing of shipped_dir. Saving
    # replaces such a file if the new content is the same, and otherwise gives the upgrade step.
    if isinstance(dataset, FolderDataset) and recorded:
        return []
    if isinstance(dataset, SafeFileMixin) and name.startswith(SHIPPED_PREFIX):
        is_listed = has_entry(dataset.path.parent, dataset.path)
        return [] if dataset.has_format_number() and not is_listed else unlisted
    return [file for file in unlisted if file not in recorded]
