"""Kedro's `run`, with the same options, in a checkout or anywhere else."""

import gc
import os
from pathlib import Path
from typing import Any

import click

from bbselect.cli import short_errors
from bbselect.configuration import DEFAULTS
from bbselect.errors import unknown

# Kedro sets up its logging as it is imported.
if not Path("conf/logging.yml").is_file():
    os.environ.setdefault("KEDRO_LOGGING_CONFIG", str(DEFAULTS / "logging.yml"))

from kedro.framework import project
from kedro.framework.cli.project import run as kedro_run

from bbselect.pipeline_registry import ON_REQUEST, STUDY

# At Python's 700, the collector walks the libraries' objects again and again as they are imported.
_ALLOCATIONS_PER_COLLECTION = 100_000


@click.command(params=list(kedro_run.params))
@click.pass_context
@short_errors()  # `kedro run` calls this command past our group
def run(context: click.Context, **options: Any) -> None:
    """Run the study, or some of its pipelines."""
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    project.configure_project("bbselect")
    _check_pipeline_names([options["pipeline"], *(options["pipelines"] or ())])
    context.invoke(kedro_run, **options)


def _check_pipeline_names(names: list[str | None]) -> None:
    """Refuse an unknown pipeline with a short message, where Kedro would print a traceback."""
    for name in names:
        if name and name not in (*STUDY, *ON_REQUEST, "__default__"):
            raise unknown("pipeline", name, [*STUDY, *ON_REQUEST])
