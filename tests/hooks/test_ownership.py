"""bbselect never overwrites or deletes what it did not write, and says so before the work."""

import shutil

import pytest
from kedro.io import DatasetError

from bbselect.datasets.folders import FolderDataset, write_nothing
from bbselect.datasets.pages import PageDataset
from tests.commands import write_conf
from tests.studies import UP_TO_MODELING, Study


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and file.name != ".lock")
    return {file: file.read_bytes() for file in files}


def put(file, text="mine"):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    return file


@pytest.mark.parametrize(
    ("pipeline", "place"),
    [
        ("__default__", "02_intermediate/problems.parquet"),
        ("__default__", "03_primary/runs"),
        ("__default__", "03_primary/runs/manifest.json"),
        ("__default__", "06_models/selectors.parquet/inside.txt"),
        ("__default__", "08_reporting/report.html"),
        ("__default__", "08_reporting/replication.csv"),
        ("__default__", "08_reporting/figures/fig2_feature_space_2d.pdf"),
        ("__default__", ".lock"),
        ("generation,performance,advice", "06_models/advice/2d.npz"),
        ("benchmarking", "08_reporting/cocopp/index.html"),
        ("benchmarking", "08_reporting/coco_results/level_0/mine/notes.txt"),
        ("benchmarking", "08_reporting/benchmarking_export"),
    ],
)
def test_a_foreign_file_stops_the_run_before_anything_is_written(tmp_path, pipeline, place):
    user, file = Study(tmp_path), put(tmp_path / "data" / place)
    before = contents(tmp_path)
    message = user.error(pipeline)
    assert "did not write" in message
    assert place.removesuffix("/inside.txt") in message
    assert contents(tmp_path) == before
    assert file.read_text() == "mine"


def test_a_table_edited_by_hand_is_used_and_never_replaced(study):
    file = study.folder / "data/03_primary/performance.parquet"
    study.table("performance").assign(note="checked").to_parquet(file)
    edited = file.read_bytes()
    study.run("instance_selection,modeling")
    study.run(UP_TO_MODELING, "", "--only-missing-outputs", "--to-outputs", "gap_closed")
    assert "performance.parquet" in study.error(UP_TO_MODELING)
    assert file.read_bytes() == edited
    file.unlink()
    study.run(UP_TO_MODELING)


def test_an_input_is_kept_even_if_bbselect_wrote_it(study):
    study.configure(own_data={"better": "higher"})
    before = contents(study.folder)
    given = "data_dir=data,features_file=data/../data/04_feature/features.parquet"
    assert "features_file reads" in study.error("own_data", given)
    assert contents(study.folder) == before


def test_results_without_checksums_are_known_by_their_record_of_origin(study):
    for ledger in study.folder.glob("data/*/.written"):
        ledger.unlink()
    study.run(UP_TO_MODELING, "generation.seed=1")


def test_a_dataset_of_the_users_catalog_is_guarded_too(tmp_path):
    user, file = Study(tmp_path), put(tmp_path / "table.csv")
    entry = {"type": "tests.plain_csv.PlainCsv", "filepath": str(file)}
    write_conf(tmp_path, "local", catalog={"problems": entry})
    assert "table.csv" in user.error("generation")
    file.unlink()
    user.run("generation")
    user.run("generation", "generation.seed=1")


def test_a_file_that_appears_during_the_run_is_kept(tmp_path):
    with pytest.raises(DatasetError, match="did not write"):
        PageDataset(put(tmp_path / "page.html")).save("ours")
    assert (tmp_path / "page.html").read_text() == "mine"


def test_a_folder_loses_only_our_own_files(tmp_path):
    dataset = FolderDataset(tmp_path / "out")
    dataset.save(lambda folder: put(folder / "a/b/result.txt", "ours"))
    backup = shutil.copytree(dataset.path / "a", dataset.path / "backup")
    with pytest.raises(DatasetError, match="backup"):
        dataset.save(write_nothing)
    shutil.rmtree(backup)

    litter = put(dataset.path / "a/.DS_Store")
    dataset.save(lambda folder: put(folder / "c.txt", "ours"))
    assert set(contents(dataset.path)) == {litter, dataset.path / "c.txt"}
    litter.unlink()
    litter.parent.rmdir()
    dataset.save(write_nothing)
    assert not dataset.path.exists()
