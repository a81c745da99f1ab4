"""A user may give a catalog entry a type of kedro-datasets."""

import pandas as pd
import pytest

from tests.commands import write_conf
from tests.studies import UP_TO_MODELING


def override(study, name, **entry):
    write_conf(study.folder, "local", catalog={name: entry})


@pytest.mark.parametrize("versioned", [False, True])
@pytest.mark.parametrize("kind", ["pandas.ParquetDataset", "pandas.CSVDataset"])
def test_a_stock_table_is_saved_again_and_watched(study, kind, versioned):
    expected = study.table("gap_closed")
    override(study, "performance", type=kind, filepath="mine/table", versioned=versioned)
    study.run(UP_TO_MODELING)
    pd.testing.assert_frame_equal(study.table("gap_closed"), expected)
    assert "performance.seed was 0" in study.error("modeling", "performance.seed=1")
    study.run("performance", "performance.seed=1")
    assert "performance has changed" in study.error("modeling", "performance.seed=1")


def test_loading_an_older_version_outdates_what_was_made_from_the_newest(study):
    override(study, "performance", type="pandas.ParquetDataset", filepath="mine", versioned=True)
    study.run("performance", "performance.seed=1")
    (first,) = (study.folder / "mine").iterdir()
    study.run(UP_TO_MODELING)
    message = study.error("modeling", "", "--load-versions", f"performance:{first.name}")
    assert "performance has changed" in message


def test_a_stored_table_can_change_its_type_and_back(study):
    file = "data/03_primary/performance.parquet"
    override(study, "performance", type="pandas.ParquetDataset", filepath=file)
    study.run("performance")
    override(study, "performance", type="pandas.ParquetDataset", filepath=file, versioned=True)
    assert "to be a folder, but it is a file" in study.error("performance")
    (study.folder / "conf/local/catalog.yml").unlink()
    study.run("performance")


def test_a_stock_page_and_a_stock_table_of_problems_work_in_a_whole_run(study):
    entries = {
        "problems": {"type": "pandas.ParquetDataset", "filepath": "mine/p", "versioned": True},
        "report": {"type": "text.TextDataset", "filepath": "mine/report.html"},
    }
    write_conf(study.folder, "local", catalog=entries)
    study.run("__default__")
    assert "single best solver" in (study.folder / "mine/report.html").read_text()
