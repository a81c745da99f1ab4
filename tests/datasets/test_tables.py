import errno
import json

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from kedro.io import DatasetError, Version

from bbselect.datasets.folders import FolderDataset
from bbselect.datasets.given import UserTableDataset
from bbselect.datasets.result_folders import ResultFoldersDataset
from bbselect.datasets.shards import ShardDataset
from bbselect.datasets.tables import CsvTableDataset, RecordDataset, TableDataset

TABLE = pd.DataFrame({"name": ["σ", None], "value": [np.inf, 0.1], "list": [[1], []]}, index=[3, 1])


def test_files_are_written_in_format_1(tmp_path):
    TableDataset(tmp_path / "table").save(TABLE)
    assert pq.read_schema(tmp_path / "table").metadata[b"bbselect.format"] == b"1"
    RecordDataset(tmp_path / "record").save({"a": 1})
    assert (tmp_path / "record").read_text() == '{\n  "format": 1,\n  "a": 1\n}\n'


def test_the_options_of_the_stock_types_apply(tmp_path):
    saving = {"compression": "gzip", "engine": "pyarrow", "index": True}
    table = TableDataset(tmp_path / "table", load_args={"columns": ["value"]}, save_args=saving)
    table.save(TABLE)
    pd.testing.assert_frame_equal(table.load(), TABLE[["value"]])
    assert pq.read_metadata(table.path).row_group(0).column(0).compression == "GZIP"
    csv = CsvTableDataset(tmp_path / "csv", load_args={"sep": ";"}, save_args={"sep": ";"})
    csv.save(TABLE)
    assert csv.path.read_text("utf-8").startswith("name;value;list\nσ;")
    assert list(csv.load()) == list(TABLE)
    RecordDataset(tmp_path / "record", save_args={"indent": None}).save({"a": 1})
    assert (tmp_path / "record").read_text() == '{"format": 1, "a": 1}\n'


@pytest.mark.parametrize(
    "kind", [TableDataset, ShardDataset, FolderDataset, UserTableDataset, ResultFoldersDataset]
)
def test_a_url_is_refused(kind):
    with pytest.raises(ValueError, match="memory://bucket/x is a URL"):
        kind("memory://bucket/x")


def test_a_file_url_is_a_path_and_versions_are_refused(tmp_path):
    assert TableDataset(f"file://{tmp_path}/x").path == tmp_path / "x"
    with pytest.raises(ValueError, match="versioned: true"):
        TableDataset(tmp_path / "x", version=Version(None, None))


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
