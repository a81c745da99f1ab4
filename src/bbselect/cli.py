"""The `bbselect` command. Kedro finds `cli` here, so `kedro run` is `bbselect run` too."""

from collections.abc import Iterator
from contextlib import contextmanager
from pkgutil import resolve_name
from typing import Any

import click

from bbselect.errors import InputError

# A command's module is imported only when the command is called, which keeps start-up short.
COMMANDS = {
    "run": ("bbselect.commands.run:run", "Run the study, or some of its pipelines."),
    "recommend": ("bbselect.commands.recommend:recommend", "Choose an optimizer from a sample."),
    "shards": ("bbselect.commands.shards:shards", "Count stored shards, and delete unused ones."),
}


@contextmanager
def short_errors() -> Iterator[None]:
    """Show an `InputError` without a traceback, even if Kedro has wrapped it in other errors."""
    try:
        yield
    except Exception as error:
        cause: BaseException | None = error
        while cause and not isinstance(cause, InputError):
            cause = cause.__cause__
        if cause:
            raise click.ClickException(str(cause)) from None
        raise


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return resolve_name(COMMANDS[cmd_name][0]) if cmd_name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> Any:
        with short_errors():
            return super().invoke(ctx)


@click.group("bbselect", cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
def cli() -> None:
    """Which black-box optimizer to use, and which training problems make that advice good."""


def main() -> None:
    cli()
