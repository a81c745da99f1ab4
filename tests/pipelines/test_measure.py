"""A study whose measure is changed after its runs."""

import numpy as np
import pandas as pd
import pytest
import yaml

from bbselect.assessment.measures import Measure
from bbselect.formats.aslib import write_aslib
from bbselect.pipelines.measure_parameters import MeasureParameters
from bbselect.reports.study.page import compose_page


def test_another_measure_needs_no_run_and_the_report_names_it(study):
    shards = study.shards()
    study.configure(measure={"name": "ERT", "target": "1e-1", "budget_factor": 20})
    assert "measure.name was 'aocc' and is 'ert'" in study.error("modeling")
    study.run("performance,instance_selection,modeling")
    assert study.shards() == shards

    problems, performance = study.table("problems"), study.table("performance")
    ert = performance.pivot(index="problem", columns="algorithm", values="ert")
    scores = study.table("portfolio_aocc").set_index("problem")[ert.columns]
    assert 0 < np.isinf(ert).mean(axis=None) < 1
    assert scores.idxmax(axis=1).equals(ert.idxmin(axis=1))

    conditions = {"runs": 2, "bbob_runs": 2, "outlier_level": 0}
    page = compose_page(
        [], {}, problems, performance, measure=Measure("ert", 20, True, 0.1), **conditions
    )
    assert "(ERT) to a precision of 0.1, from 2 runs cut off at 20 evaluations" in page
    assert f"For {np.isinf(ert).mean(axis=None):.1%} of the pairs" in page
    assert "AOCC" not in page


@pytest.mark.parametrize(
    ("pipeline", "params", "message"),
    [
        ("performance", "measure.budget_factor=31", "the runs end at 30"),
        ("performance", "measure=ecdf", "'aocc', 'ert' or 'precision'"),
        ("performance", "measure.name=ert,measure.target=0.05", "nearest to 0.05 is 0.04"),
        ("performance", "measure.target=0.1", "only the measure `ert` has a target"),
        ("advice", "measure=precision", "cannot measure the negated log10 precision"),
    ],
)
def test_an_impossible_measure_is_refused(study, pipeline, params, message):
    assert message in study.error(pipeline, params)


def test_no_exported_score_lies_above_the_cutoff_that_marks_a_timeout(tmp_path):
    scores = pd.DataFrame({"a": [7.5, -2], "b": [np.nan, 1]}, ["p", "q"])
    write_aslib("scenario", scores.fillna(0), scores, tmp_path, "negated log10 precision")
    description = yaml.safe_load((tmp_path / "scenario/description.txt").read_text())
    assert description["algorithm_cutoff_time"] == 8


def test_the_whole_budget_by_its_number_is_the_papers_measure():
    assert MeasureParameters(budget_factor=30).for_runs_of(30).is_papers
