"""Each dataset states what it depends on, and runs watch and protect exactly that."""

import shutil

import pandas as pd
import pytest
from kedro.io import DataCatalog

from bbselect.datasets.catalog_files import dependencies
from bbselect.datasets.given import ProblemFolderDataset
from bbselect.datasets.result_folders import ResultFoldersDataset
from bbselect.fingerprints import file_digest, fingerprint
from bbselect.workflow.dependencies import Dependencies
from bbselect.workflow.provenance import Origin, Provenance


@pytest.fixture
def logs(tmp_path):
    (folder := tmp_path / "results/first").mkdir(parents=True)
    for name in ("runs.info", "f1.dat", "f1.tdat", "notes.csv"):
        (folder / name).write_text(name)
    return folder


def causes(tmp_path, dataset, change):
    """Why a table that was made from the dataset is out of date after `change` returns another."""
    sources = {"given": dataset.dependencies, "table": Dependencies}
    provenance = Provenance(tmp_path / "data", lambda name: sources[name](), dict)
    provenance.finish("table", Origin("pipeline", inputs={"given": provenance.content("given")}))
    sources["given"] = (change() or dataset).dependencies
    return [reason.cause for reason in provenance.stale_reasons(["table"])]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ({"f": 0}, {"f": 1}, ["result_optima.f was 0.0 and is 1.0"]),
        (None, {"f": 1}, ["result_optima.f was not set and is 1.0"]),
        ({"f": 0}, {"f": 0.0}, []),
    ],
)
def test_other_optima_outdate_loaded_results(tmp_path, logs, before, after, expected):
    dataset = ResultFoldersDataset(str(logs), before)
    assert causes(tmp_path, dataset, lambda: ResultFoldersDataset(str(logs), after)) == expected


@pytest.mark.parametrize(("name", "count"), [("f1.dat", 1), ("f1.tdat", 1), ("notes.csv", 0)])
def test_only_logs_count_even_behind_a_link(tmp_path, logs, name, count):
    (listed := tmp_path / "listed").mkdir()
    (listed / "link").symlink_to(logs)
    dataset = ResultFoldersDataset(str(listed))
    assert len(causes(tmp_path, dataset, lambda: (logs / name).write_text("") or None)) == count


def test_renaming_a_result_folder_counts_but_moving_it_does_not(tmp_path, logs):
    def moved(target):
        return lambda: ResultFoldersDataset(str(shutil.copytree(logs, tmp_path / target)))

    dataset = ResultFoldersDataset(str(logs))
    assert causes(tmp_path, dataset, moved("elsewhere/first")) == []
    assert causes(tmp_path, dataset, moved("results/second")) == ["given has changed"]


def test_a_linked_result_folder_is_protected_from_the_run_that_reads_it(study):
    (written := study.folder / "data/08_reporting/coco_results").mkdir(parents=True)
    (written / "runs.info").touch()
    (study.folder / "listed").mkdir()
    (study.folder / "listed/link").symlink_to(written)
    assert "result_folders reads" in study.error("benchmarking", "result_folders=listed")


def test_fingerprints_of_the_first_release_still_hold(tmp_path, logs):
    """It hashed all files of a folder, or only the CSV files if there were any."""
    (logs / "notes.csv").unlink()
    recorded = fingerprint([file_digest(file) for file in sorted(logs.iterdir())])
    assert not ResultFoldersDataset(str(logs)).dependencies().has_changed_since(recorded)
    (logs / "f1.dat").write_text("edited")
    assert ResultFoldersDataset(str(logs)).dependencies().has_changed_since(recorded)

    for name in ("iids.csv", "opt_locs.csv", "other.csv", "weights.csv"):
        pd.DataFrame({name: [1]}).to_csv(tmp_path / name)
    recorded = fingerprint([file_digest(file) for file in sorted(tmp_path.glob("*.csv"))])
    assert not ProblemFolderDataset(str(tmp_path)).dependencies().has_changed_since(recorded)


def test_an_input_that_has_left_the_catalog_outdates_nothing():
    assert not dependencies(DataCatalog(), "retired").has_changed_since("0123456789abcdef")
