"""A data folder that release 0.1.0 wrote opens whole, and runs go on from it. See make_data.py."""

import json
import shutil
import tarfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from kedro.io import DataCatalog

from bbselect.configuration import LayeredConfigLoader
from bbselect.datasets import figures
from tests.commands import write_conf
from tests.pages import BLANK_FIGURE
from tests.studies import UP_TO_MODELING, Study

HERE = Path(__file__).parent
# Its logs name the version of ioh, so a run reproduces them only with the locked version.
EXPORT = "data/08_reporting/export/iohanalyzer"


@pytest.fixture
def released(tmp_path, monkeypatch):
    with tarfile.open(HERE / "data.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    study = Study(tmp_path)
    write_conf(tmp_path, "local", parameters=(HERE / "parameters.yml").read_text())
    monkeypatch.chdir(tmp_path)
    return study


@pytest.fixture
def catalog(released):
    return DataCatalog.from_config(LayeredConfigLoader("conf", base_env="base")["catalog"])


def contents(folder):
    files = (file for file in Path(folder).rglob("*") if file.is_file())
    return {file: file.read_bytes() for file in files if not file.name.startswith(".")}


def test_every_recorded_dataset_loads(catalog):
    names = [file.stem for file in Path("data/.origins").iterdir()]
    assert len(names) > 20
    for name in names:
        assert catalog.exists(name), name
        assert catalog.load(name) is not None, name


def test_tables_have_the_stored_values(catalog):
    files = [file for file in Path("data").glob("0*/*.parquet") if file.stem != "selectors"]
    assert len(files) > 10
    for file in files:
        pd.testing.assert_frame_equal(catalog.load(file.stem), pd.read_parquet(file))
    for file in Path("data/shipped").glob("*.parquet"):
        pd.testing.assert_frame_equal(catalog.load(f"shipped_{file.stem}"), pd.read_parquet(file))
    assert catalog.load("shipped_method")["performance"]["runs"] == 2


def test_shards_join_to_the_tables_that_were_made_from_them(catalog):
    keys = ["dimension", "problem", "algorithm"]
    means = catalog.load("runs").groupby(keys)["aocc"].mean()
    performance = catalog.load("performance").set_index(keys)["aocc"]
    np.testing.assert_allclose(means[performance.index], performance, rtol=1e-12)
    features = catalog.load("features")
    pd.testing.assert_frame_equal(catalog.load("feature_shards")[features.columns], features)


def test_selectors_and_figures_load(catalog):
    selectors = catalog.load("selectors")
    stored = pd.read_parquet("data/06_models/selectors.parquet")
    assert [it.algorithms for it in selectors.values()] == stored["algorithms"].map(list).tolist()
    figure = Path("data/08_reporting/figures/runtime_ecdf_2d.png")
    assert catalog.load("figures") == {figure.stem: figure.read_bytes()}


def test_modeling_runs_on_it_and_notices_a_changed_setting(released):
    assert "performance.runs was 2 and is 3" in released.error("modeling", "performance.runs=3")
    assert "measure.name was 'aocc' and is 'ert'" in released.error("modeling", "measure=ert")
    before = released.table("gap_closed")
    released.run("modeling")
    pd.testing.assert_frame_equal(released.table("gap_closed")[before.columns], before)


def test_reporting_runs_on_the_stored_selectors(released, monkeypatch):
    monkeypatch.setattr(figures, "render", lambda _: BLANK_FIGURE)  # drawing is the slow part
    released.run("reporting")
    page = Path("data/08_reporting/report.html").read_text("utf-8")
    assert "Trained on random sets of 4, a selector scores" in page


def test_a_whole_rerun_replaces_it_with_the_same_results(released):
    before = {name: released.table(name) for name in ("problems", "performance", "features")}
    Path("data/08_reporting/figures/notes.txt").write_text("mine")
    released.run("__default__")
    for name, table in before.items():
        pd.testing.assert_frame_equal(released.table(name)[table.columns], table, check_exact=True)
    assert Path("data/08_reporting/figures/notes.txt").read_text() == "mine"


def test_an_export_is_adopted_where_the_run_writes_the_same_bytes(released):
    before = contents(EXPORT)
    released.run("export", "", "--to-outputs", "ioh_export,aslib_export")
    assert contents(EXPORT) == before
    released.run(f"{UP_TO_MODELING},export", "performance.seed=1")
    assert contents(EXPORT) != before


def test_an_edited_export_is_kept_and_the_message_gives_the_upgrade_step(released):
    log = next(Path(EXPORT).rglob("*.dat"))
    log.write_text("edited")
    message = released.error("export")
    assert f"delete {Path(EXPORT).resolve()} and run again" in message
    assert log.read_text() == "edited"
    shutil.rmtree(EXPORT)
    released.run("export")


def test_shipped_results_without_a_ledger_are_adopted_if_they_stay_the_same(released):
    shutil.rmtree("data/shipped")
    released.run("shipping")
    Path("data/shipped/.written").unlink()
    released.run("shipping")
    released.run(f"{UP_TO_MODELING},shipping", "performance.seed=1")


def test_other_shipped_results_are_kept_and_the_message_gives_the_upgrade_step(released):
    method = Path("data/shipped/method.json")
    method.write_text(edited := json.dumps({**json.loads(method.read_text()), "note": "mine"}))
    assert "0.1.0 kept no checksums" in released.error("shipping")
    assert method.read_text() == edited
