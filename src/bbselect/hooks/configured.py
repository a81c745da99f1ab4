"""Read the parts of a run's configuration that several hooks need."""

from functools import cache
from pathlib import Path
from typing import Annotated, Any

from joblib import cpu_count
from kedro.framework import project
from kedro.framework.context import KedroContext
from kedro.validation import TypeExtractor
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from bbselect.datasets.base import local_path
from bbselect.errors import InputError

_WORKERS_PER_CORE = 4  # more would be no faster, and each takes a few hundred MB of memory
_MOST_WORKERS = _WORKERS_PER_CORE * cpu_count()
_EXPECTED = {
    "data_dir": "the name of a folder",
    "workers": (
        f"a whole number from 1 to {_MOST_WORKERS} ({_WORKERS_PER_CORE} for each core of this "
        "machine), or null for one per core"
    ),
    "scheduler": "an address such as tcp://host:8786, or null",
}


class RunSettings(BaseModel):
    """Where a run stores its results, and who computes them."""

    model_config = ConfigDict(frozen=True, strict=True)

    data_dir: Annotated[Path, Field(strict=False)]
    workers: Annotated[int, Field(ge=1, le=_MOST_WORKERS)] | None
    scheduler: Annotated[str, Field(pattern=r"^\S+:\d+$")] | None


def run_settings(context: KedroContext, run_params: dict[str, Any]) -> RunSettings:
    """Return the checked settings. As in the catalog, `--params` overrides the globals."""
    given = {**context.config_loader["globals"], **run_params["runtime_params"]}
    if isinstance(given["data_dir"], str | int):
        given["data_dir"] = context.project_path / local_path(given["data_dir"]).expanduser()
    try:
        return RunSettings.model_validate(given)
    except ValidationError as error:
        name = str(error.errors()[0]["loc"][0])
        raise InputError(f"{name} must be {_EXPECTED[name]}, not {given[name]!r}.") from None


@cache
def parameter_models() -> dict[str, type[BaseModel]]:
    """Return the pydantic model of each top-level parameter, by the parameter's name."""
    return TypeExtractor(dict(project.pipelines)).extract_types_from_pipelines()
