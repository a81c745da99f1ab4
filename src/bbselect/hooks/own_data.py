"""Keep the user's own data and a generated study from replacing each other's results."""

from typing import Any

from kedro.framework.hooks import hook_impl
from kedro.io import DataCatalog
from kedro.pipeline import Pipeline

from bbselect.datasets.catalog_files import configured_path
from bbselect.errors import InputError


class OwnDataHooks:
    @hook_impl
    def before_pipeline_run(
        self, run_params: dict[str, Any], pipeline: Pipeline, catalog: DataCatalog
    ) -> None:
        if "problem_folder" in pipeline.inputs() and configured_path(catalog, "features_file"):
            raise InputError(
                "features_file is set, but this run would generate problems in its place. "
                "Add --pipelines own_data, or unset features_file."
            )
        # Naming the folder on the command line confirms that its results may be replaced.
        is_folder_named = "data_dir" in run_params["runtime_params"]
        if "features_file" not in pipeline.inputs() or is_folder_named:
            return
        if catalog.exists("problems") and "components" in catalog.load("problems"):
            file = configured_path(catalog, "problems")
            raise InputError(
                f"{file} is part of a study, whose results own_data would replace. Set data_dir to "
                "another folder. To replace the study, name its folder with --params data_dir=..."
            )
