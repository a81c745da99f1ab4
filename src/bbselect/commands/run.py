"""Kedro's `run`, with the same options, in a checkout or anywhere else."""

import gc
import os
from pathlib import Path
from typing import Any

import click

from bbselect.cli import short_errors
from bbselect.configuration import DEFAULTS
from bbselect.errors import unknown
from bbselect.pipeline_registry import ON_REQUEST, STUDY

# Kedro sets up its logging as it is imported.
if not Path("conf/logging.yml").is_file():
    os.environ.setdefault("KEDRO_LOGGING_CONFIG", str(DEFAULTS / "logging.yml"))

from kedro.framework import project
from kedro.framework.cli.project import run as kedro_run
from kedro.pipeline import Pipeline

# At Python's 700, the collector walks the libraries' objects again and again as they are imported.
_ALLOCATIONS_PER_COLLECTION = 100_000


@click.command(params=list(kedro_run.params))
@click.pass_context
@short_errors()  # `kedro run` calls this command past our group
def run(context: click.Context, **options: Any) -> None:
    """Run the study, or some of its pipelines."""
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    project.configure_project("bbselect")
    _check_names(options)
    context.invoke(kedro_run, **options)


def _check_names(options: dict[str, Any]) -> None:
    """Kedro answers a name that it does not know with a traceback."""
    chosen = [name for name in (options["pipeline"], *(options["pipelines"] or ())) if name]
    for name in chosen:
        if name not in (*STUDY, *ON_REQUEST, "__default__"):
            raise unknown("pipeline", name, [*STUDY, *ON_REQUEST])
    steps = [*options["node_names"], *options["from_nodes"], *options["to_nodes"]]
    datasets = [*options["from_inputs"], *options["to_outputs"]]
    if steps or datasets or options["tags"]:
        parts = (project.pipelines[name] for name in chosen or ["__default__"])
        whole = sum(parts, Pipeline([]))  # `+` merges the steps that two pipelines share
        for kind, names, known in (
            ("node", steps, [node.name for node in whole.nodes]),
            ("dataset", datasets, sorted(whole.datasets())),
            ("tag", options["tags"], sorted({tag for node in whole.nodes for tag in node.tags})),
        ):
            for name in names:
                if name not in known:
                    raise unknown(kind, name, known)
