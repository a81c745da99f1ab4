"""Kedro's `run`, with the same options, in a checkout or anywhere else."""

import logging
from typing import Any

import click
from kedro.framework import project
from kedro.framework.cli.project import run as kedro_run

from bbselect.cli import short_errors
from bbselect.errors import unknown


@click.command(params=list(kedro_run.params))
@click.pass_context
@short_errors()  # `kedro run` calls this command past our group
def run(context: click.Context, **options: Any) -> None:
    """Run the study, or some of its pipelines."""
    project.configure_project("bbselect")
    logging.getLogger("bbselect").setLevel(logging.INFO)
    logging.getLogger("kedro.io").setLevel(logging.WARNING)
    for name in filter(None, [options["pipeline"], *(options["pipelines"] or ())]):
        if name not in project.pipelines:
            raise unknown("pipeline", name, project.pipelines)
    context.invoke(kedro_run, **options)
