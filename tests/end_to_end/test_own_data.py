"""Runtimes without a dimension, under names that look like markup, formulas and paths."""

import csv
import html

import numpy as np
import pandas as pd
import pytest

from tests.commands import run_here, write_conf
from tests.end_to_end.browser import inspected, needs_chromium

pytestmark = pytest.mark.xdist_group("end_to_end")

NAMES = ["<script>", "$x_{", "=1+1", "../x"]
PROBLEMS = 160
SETTINGS = {
    "own_data": {
        "measure": "$cost_{ <b>$",
        "better": "lower",
        "kind": "family",
        "performance": {"name": "solver", "value": "seconds"},
    },
    "instance_selection": {"sizes": [60], "repetitions": [2]},
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The first feature decides which of the first two solvers is quick; the others never are."""
    folder = tmp_path_factory.mktemp("own_data")
    ids = pd.Index([f"{NAMES[n % 4]} {n}" for n in range(PROBLEMS)], name="problem")
    features = pd.DataFrame(np.random.default_rng(0).random((PROBLEMS, 4)), ids, NAMES)
    features = features.add_suffix(" feature")
    first = features.iloc[:, 0]
    seconds = pd.concat([0.1 + first, 1.3 - first, 2 + first, 3 + first], axis=1, keys=NAMES)
    features.assign(family=np.resize(NAMES, PROBLEMS)).to_parquet(folder / "features.parquet")
    long = seconds.rename_axis(columns="solver").stack().rename("seconds")
    long.to_csv(folder / "times.csv", sep=";", decimal=",")
    files = {"features_file": "features.parquet", "performance_file": "times.csv"}
    write_conf(folder, "local", parameters=SETTINGS, globals=files)
    result = run_here(folder, "--pipelines=own_data")
    assert result.exit_code == 0, result.output
    return folder


def test_the_selectors_learn_to_pick_the_quicker_solver(folder):
    results = pd.read_parquet(folder / "data/07_model_output/gap_closed.parquet")
    assert set(results["sbs"]) == {NAMES[0]}
    assert results.query("test_method == 'unseen'")["gap_closed"].min() > 0.9


def test_the_report_states_only_what_applied(folder):
    page = (folder / "data/08_reporting/report.html").read_text("utf-8")
    text = " ".join(part for part in html.unescape(page).split('"') if "base64" not in part)
    assert "by mean negated $cost_{ <b>$ is " in text
    assert "instance_selection.sizes" in text
    for foreign in ("AOCC", "generation.", "budget_factor", "points_factor", " 0d", "(0d"):
        assert foreign not in text


def test_names_stay_out_of_file_names_and_formulas(folder):
    assert {path.name for path in folder.iterdir()} == {
        *("conf", "data", "features.parquet", "times.csv")
    }
    *figures, footprints, sizes, wins = sorted((folder / "data/08_reporting/figures").glob("*.png"))
    assert [footprints.stem, sizes.stem, wins.stem] == ["footprints", "portfolio_sizes", "wins"]
    assert [figure.name[:5] for figure in figures] == [f"fig{number}_" for number in range(1, 9)]
    tables = [path.read_text("utf-8").splitlines() for path in (folder / "data").rglob("*.csv")]
    cells = [cell for lines in tables for row in csv.reader(lines) for cell in row]
    assert cells
    assert not [cell for cell in cells if cell.startswith("=")]


@needs_chromium
def test_names_show_as_text_in_a_browser(folder):
    page = inspected(folder / "data/08_reporting/report.html")
    assert all(name in page["text"] for name in [*NAMES, "<b>"])
    assert len(page["images"]) == 11
    assert all(page["images"])


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("instance_selection.sizes=100", "sets of 100 need 200 problems"),
        ("modeling.features=black_box", "cannot be sampled"),
    ],
)
def test_settings_that_do_not_fit_the_data_are_named(folder, tmp_path, setting, message):
    result = run_here(folder, "--pipelines=own_data", f"--params=data_dir={tmp_path},{setting}")
    assert result.exit_code == 1
    assert message in result.output


def test_a_generated_study_does_not_take_the_place_of_own_data(folder):
    result = run_here(folder)
    assert result.exit_code == 1
    assert "Add --pipelines own_data" in result.output
