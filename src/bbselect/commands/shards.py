"""Show the stored shards, and delete those that no table lists any more."""

from pathlib import Path

import click

from bbselect.datasets.shards import MANIFEST, ShardDataset
from bbselect.errors import InputError
from bbselect.workflow.storage import exclusive

_LAYERS = "0[1-8]_*"  # this leaves out the folders of other environments, such as data/smoke


@click.command()
@click.argument(
    "data_dir", type=click.Path(exists=True, file_okay=False, path_type=Path), default="data"
)
@click.option("--delete", is_flag=True, help="Delete the unused shards.")
def shards(data_dir: Path, delete: bool) -> None:
    """Count the shards in DATA_DIR (default: data).

    A shard is unused if the latest run of its table, finished or not, did not ask for it.
    """
    manifests = sorted(data_dir.glob(f"{_LAYERS}/**/{MANIFEST}"))
    if not manifests:
        raise InputError(f"There are no shards in {data_dir}. Name the data_dir of a run.")
    tables = [ShardDataset(str(manifest.parent)) for manifest in manifests]
    for table in tables:
        wanted = table.files()
        stored = [file for file in wanted if file.exists()]
        to_do = f", {len(wanted) - len(stored):,} to compute" if stored != wanted else ""
        unused = _amount(table.unused_files())
        click.echo(f"{table.path}: in use {_amount(stored)}{to_do}, unused {unused}")
    if delete:
        with exclusive(data_dir):
            files = [file for table in tables for file in table.unused_files()]
            amount = _amount(files)
            for file in files:
                file.unlink()
        click.echo(f"Deleted {amount}.")
    elif any(table.unused_files() for table in tables):
        click.echo("Add --delete to delete the unused ones.")


def _amount(files: list[Path]) -> str:
    return f"{len(files):,} ({sum(file.stat().st_size for file in files) / 1e6:,.1f} MB)"
