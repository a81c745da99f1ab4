"""From the study's hitting times to its report's section."""

import pandas as pd
from numpy import inf

from bbselect.assessment.measures import Measure
from bbselect.assessment.runtime_summaries import summarize_runtimes
from bbselect.reports.page import drawings
from bbselect.reports.study.runtimes import compare_runtimes
from tests.assessment.made_up_runs import runs_that_hit

PROBLEMS = pd.DataFrame({"dimension": 2, "problem": list("pq"), "kind": ["bbob", "generated"]})
RUNS = runs_that_hit([10, inf, inf, inf], problem=list("pqpq"))


def test_each_kind_of_problem_has_its_own_views():
    ecdf, ert = summarize_runtimes(RUNS, PROBLEMS)
    assert ecdf.groupby("kind")["reached"].max().to_dict() == {"bbob": 1, "generated": 0}
    section = compare_runtimes(ecdf, ert)
    cells = section.blocks[-1].rows["1e-8"]
    assert list(map(str, cells)) == ["110 (50%)", "never (0%)"]
    assert (cells[0].value, cells[0].others) == (110, {"success_rate": 0.5})
    assert "on generated problems no run reaches 1e-8" in section.findings[0]
    assert [len(draw().axes) for draw in drawings([section]).values()] == [2, 2]


def test_an_algorithm_is_shown_only_where_it_ran_on_every_problem():
    problems = pd.concat([PROBLEMS, PROBLEMS.tail(1).assign(problem="r")])
    for table in summarize_runtimes(RUNS, problems):
        assert set(table["kind"]) == {"bbob"}


def test_without_hitting_times_the_section_is_left_out():
    tables = summarize_runtimes(RUNS[["dimension", "problem", "algorithm"]], PROBLEMS)
    assert not compare_runtimes(*tables).blocks


def test_runs_that_the_measure_cuts_off_count_as_shorter_runs():
    longer = runs_that_hit([10, 20, 21, inf], problem=list("pqpq"))
    shorter = runs_that_hit([10, 20, inf, inf], problem=list("pqpq")).assign(evaluations=20)
    cut = summarize_runtimes(longer.assign(evaluations=100), PROBLEMS, Measure("ert", 10, True))
    for table, expected in zip(cut, summarize_runtimes(shorter, PROBLEMS), strict=True):
        pd.testing.assert_frame_equal(table, expected)
    assert set(cut[1]["success_rate"]) == {0.5}


def test_optimizers_that_succeed_equally_often_are_all_named():
    runs = pd.concat([RUNS.assign(algorithm=name) for name in "ab"], ignore_index=True)
    (finding,) = compare_runtimes(*summarize_runtimes(runs, PROBLEMS)).findings
    assert "a and b reach 1e-8 most often, in 50.0% of their runs" in finding
