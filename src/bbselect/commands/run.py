"""`bbselect run`: Kedro's `run` with the same options, in a checkout or in any other folder."""

import gc
import os
from copy import copy
from pathlib import Path
from typing import Any

import click

from bbselect.cli import short_errors
from bbselect.configuration import DEFAULTS
from bbselect.errors import unknown

# Kedro sets up its logging when it is imported, so this has to come first.
if not Path("conf/logging.yml").is_file():
    os.environ.setdefault("KEDRO_LOGGING_CONFIG", str(DEFAULTS / "logging.yml"))

from kedro.framework import project
from kedro.framework.cli.project import run as kedro_run

from bbselect.pipeline_registry import ON_REQUEST, STUDY

# With Python's default of 700, the garbage collector runs many times while libraries are imported.
_ALLOCATIONS_PER_COLLECTION = 100_000


def _accepting_file_urls(option: click.Parameter) -> click.Parameter:
    """Let `--conf-source` take a `file://` URL, which Kedro mistakes for a missing folder."""
    if option.name != "conf_source" or (check := option.callback) is None:
        return option
    option = copy(option)
    option.callback = lambda context, parameter, value: (
        value if "://" in (value or "") else check(context, parameter, value)
    )
    return option


@click.command(params=list(map(_accepting_file_urls, kedro_run.params)))
@click.pass_context
@short_errors()  # `kedro run` calls this command directly, and not through the `bbselect` group
def run(context: click.Context, **options: Any) -> Any:
    """Run the study, or some of its pipelines."""
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    project.configure_project("bbselect")
    _check_pipeline_names([options["pipeline"], *(options["pipelines"] or ())])
    return context.invoke(kedro_run, **options)


def _check_pipeline_names(names: list[str | None]) -> None:
    """Refuse an unknown pipeline with a short message, where Kedro would print a traceback."""
    for name in names:
        if name and name not in (*STUDY, *ON_REQUEST, "__default__"):
            raise unknown("pipeline", name, [*STUDY, *ON_REQUEST])
