"""The commands. Kedro picks up `cli`, so `kedro run` is the same command as `bbselect run`."""

import logging
from pathlib import Path
from typing import Any

import click
from kedro.framework.cli.project import run as kedro_run
from kedro.framework.project import configure_project, pipelines

from bbselect.errors import InputError, unknown


@click.group(name="bbselect")
def cli() -> None:
    """Which black-box optimizer to use, and which training problems make that advice good."""


@cli.command(params=list(kedro_run.params))
@click.pass_context
def run(context: click.Context, **options: Any) -> None:
    """Run the study, or some of its pipelines."""
    logging.getLogger("bbselect").setLevel(logging.INFO)
    logging.getLogger("kedro.io").setLevel(logging.WARNING)
    try:
        for name in filter(None, [options["pipeline"], *(options["pipelines"] or ())]):
            if name not in pipelines:
                raise unknown("pipeline", name, pipelines)
        context.invoke(kedro_run, **options)
    except Exception as error:
        cause: BaseException | None = error
        while cause and not isinstance(cause, InputError):
            cause = cause.__cause__  # Kedro wraps whatever a dataset raises
        if cause:
            raise click.ClickException(str(cause)) from None
        raise


def main() -> None:
    configure_project(Path(__file__).parent.name)
    cli()
