import pytest
from click.testing import CliRunner
from kedro.io import DatasetError

from bbselect.cli import cli
from bbselect.datasets.shards import ShardDataset
from bbselect.workflow.storage import exclusive
from tests.datasets import toy_run


def shards_command(*arguments):
    return CliRunner().invoke(cli, ["shards", *map(str, arguments)]).output


def test_only_unused_shards_are_deleted_and_only_when_asked(tmp_path):
    table = ShardDataset(str(tmp_path / "03_primary/runs"), workers=1)
    other_study = ShardDataset(str(tmp_path / "smoke/03_primary/runs"), workers=1)
    shards = toy_run.shards(tmp_path)
    for dataset in (table, other_study):
        dataset.save(shards[:4])
        with pytest.raises(DatasetError):
            dataset.save([*shards[3:5], toy_run.numbered(99, "bad", lambda: 1 / 0)])
    (table.path / "mine.parquet").touch()
    (table.path / f".{toy_run.key(7)}.parquet.7.draft").touch()
    (table.path / f"{'a' * 16}.parquet").write_text("mine, and named like a shard")
    (table.path / ".my.draft").touch()
    before = set(tmp_path.rglob("*.parquet"))

    report = shards_command(tmp_path)
    assert "in use 2 (" in report
    assert "1 to compute, unused 4 (" in report
    with exclusive(tmp_path):
        assert "Another run is using" in shards_command(tmp_path, "--delete")
    assert set(tmp_path.rglob("*.parquet")) == before

    assert "Deleted 4 (" in shards_command(tmp_path, "--delete")
    gone = before - set(tmp_path.rglob("*.parquet"))
    assert gone == {table.path / f"{toy_run.key(number)}.parquet" for number in range(3)}


def test_a_folder_without_shards_is_named(tmp_path):
    assert f"no shards in {tmp_path}" in shards_command(tmp_path)
