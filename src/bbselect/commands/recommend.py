"""Advice from a file of points that are already evaluated."""

from pathlib import Path

import click

from bbselect.advice.recommendation import recommend_from_sample
from bbselect.errors import listing


def _numbers(_: click.Context, __: click.Parameter, text: str | None) -> list[float] | float | None:
    if text is None:
        return None
    try:
        numbers = [float(part) for part in text.replace(",", " ").split()]
    except ValueError:
        raise click.BadParameter(f"{text!r} is not a number, or a list such as 0,0.5,-1.") from None
    return numbers[0] if len(numbers) == 1 else numbers


_BOUND = "One number, or one for each coordinate, such as 0,0.5,-1. Default: that of the points."


@click.command()
@click.argument("sample", type=click.Path(path_type=Path))
@click.option("--lower", callback=_numbers, metavar="NUMBERS", help=_BOUND)
@click.option("--upper", callback=_numbers, metavar="NUMBERS", help=_BOUND)
@click.option("--maximize", is_flag=True, help="Higher values are better.")
@click.option("--value", metavar="COLUMN", help="Default: one named f, value or y, or the last.")
@click.option(
    "-x",
    "--coordinate",
    "coordinates",
    multiple=True,
    metavar="COLUMN",
    help="Give it once for each coordinate. Default: all other columns.",
)
@click.option("--selectors", metavar="FOLDER", help="Selectors from the `advice` pipeline.")
@click.option("--seed", default=0, help="Decides which points of a large sample are used.")
def recommend(
    sample: Path,
    lower: list[float] | float | None,
    upper: list[float] | float | None,
    maximize: bool,
    value: str | None,
    coordinates: tuple[str, ...],
    selectors: str | None,
    seed: int,
) -> None:
    """Say which optimizer suits a function, from a SAMPLE of it.

    SAMPLE is a CSV or Parquet file with a row for each point: its coordinates and its value. It
    needs 30 points for each dimension, or better 50, spread over the whole box.
    """
    advice = recommend_from_sample(
        sample,
        lower,
        upper,
        seed,
        maximize=maximize,
        value=value,
        coordinates=coordinates,
        selectors=selectors,
    )
    *names, value = map(repr, advice.sample.columns)
    aim = "maximise" if maximize else "minimise"
    click.echo(f"{len(advice.sample):,} points, to {aim} {value} over {listing(names, 12)}.")
    if lower is None or upper is None:
        click.echo("Without --lower and --upper, the box is the one that the points span.")
    click.echo(f"\n{advice}")
