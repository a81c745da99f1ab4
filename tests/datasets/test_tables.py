import errno
import json

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from kedro.io import DatasetError

from bbselect.datasets.folders import FolderDataset
from bbselect.datasets.shards import ShardDataset
from bbselect.datasets.tables import CsvTableDataset, RecordDataset, TableDataset
from bbselect.workflow.storage import write_record, write_table

TABLE = pd.DataFrame({"name": ["σ", None], "value": [np.inf, 0.1], "list": [[1], []]}, index=[3, 1])


def test_stock_datasets_write_the_bytes_of_format_1(tmp_path):
    TableDataset(tmp_path / "table").save(TABLE)
    write_table(TABLE, tmp_path / "plain_table")
    assert (tmp_path / "table").read_bytes() == (tmp_path / "plain_table").read_bytes()
    assert pq.read_schema(tmp_path / "table").metadata[b"bbselect.format"] == b"1"
    RecordDataset(tmp_path / "record").save({"a": 1})
    write_record({"a": 1}, tmp_path / "plain_record")
    assert (tmp_path / "record").read_bytes() == (tmp_path / "plain_record").read_bytes()


@pytest.mark.parametrize(("kind", "data"), [(TableDataset, TABLE), (RecordDataset, {"a": 1})])
def test_a_newer_format_and_a_damaged_file_are_refused(tmp_path, monkeypatch, kind, data):
    dataset = kind(tmp_path / "file")
    with monkeypatch.context() as future:
        future.setattr("bbselect.workflow.storage.FORMAT_VERSION", 2)
        dataset.save(data)
    with pytest.raises(DatasetError, match="from a newer bbselect"):
        dataset.load()
    dataset.path.write_bytes(dataset.path.read_bytes()[:-9])
    with pytest.raises(DatasetError, match="missing or damaged"):
        dataset.load()


def test_an_altered_value_fails_its_checksum(tmp_path):
    dataset = TableDataset(tmp_path / "table")
    dataset.save(pd.DataFrame({"value": np.random.default_rng(0).random(1000)}))
    content = bytearray(dataset.path.read_bytes())
    content[2000] ^= 1
    dataset.path.write_bytes(content)
    with pytest.raises(DatasetError, match="missing or damaged"):
        dataset.load()


def test_a_failed_save_names_the_file_and_keeps_the_old_one(tmp_path, monkeypatch):
    def fill_disk(table, path_or_buf, **options):
        path_or_buf.write(b"half")
        raise OSError(errno.ENOSPC, "")

    dataset = CsvTableDataset(tmp_path / "table.csv")
    dataset.save(TABLE[["name"]])
    monkeypatch.setattr(pd.DataFrame, "to_csv", fill_disk)
    with pytest.raises(DatasetError, match=r"Cannot write .*/table.csv: No space left"):
        dataset.save(TABLE)
    assert dataset.load()["name"][0] == "σ"
    assert {file.name for file in tmp_path.iterdir()} == {"table.csv", ".written"}


def test_a_folder_names_the_file_that_it_cannot_write(tmp_path):
    def fill_disk(folder):
        (folder / "log.dat").write_text("half")
        raise OSError(errno.ENOSPC, "")

    dataset = FolderDataset(tmp_path / "out")
    with pytest.raises(DatasetError, match=r"Cannot write .*/out/log.dat: No space left"):
        dataset.save(fill_disk)
    with pytest.raises(DatasetError, match=r"Cannot write .*/out/a/b: No such file"):
        dataset.save(lambda folder: (folder / "a/b").touch())


def test_the_ledger_lists_only_what_is_there(tmp_path):
    for number in range(3):
        RecordDataset(tmp_path / "record.json").save({"number": number})
        FolderDataset(tmp_path / "out").save(lambda folder, n=number: (folder / str(n)).touch())
    lines = (tmp_path / ".written").read_text().splitlines()
    assert [line.split()[1] for line in lines] == ["out/2", "record.json"]


@pytest.mark.parametrize(
    "manifest",
    [{"format": "csv"}, {"format": None}, {"format": 1}, {"format": 1, "shards": ["../a"]}, [1], 7],
)
def test_another_programs_manifest_is_foreign(tmp_path, manifest):
    (file := tmp_path / "manifest.json").write_text(json.dumps(manifest))
    assert ShardDataset(tmp_path).foreign_files() == [file]
    assert not ShardDataset(tmp_path).exists()
