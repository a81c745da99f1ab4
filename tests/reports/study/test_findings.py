"""The report's numbers, on tables small enough to work out by hand."""

import numpy as np
import pandas as pd

from bbselect.assessment.measures import AOCC
from bbselect.reports.study.gap_grids import by_size, draw_grid
from bbselect.reports.study.own_solvers import assess_own_solvers
from bbselect.reports.study.page import compose_page
from bbselect.reports.study.projection import project
from bbselect.reports.study.selectors import compare_selectors
from bbselect.reports.study.suites import describe_suites
from bbselect.reports.study.training_sets import tabulate_diversity
from bbselect.reports.study.views import featured_size

KEYS = pd.DataFrame({"dimension": 2, "problem": list("abcd")})
PROBLEMS = KEYS.assign(kind="own")
NONE_CROWDED = pd.DataFrame(columns=["dimension", "method", "size", "taken", "pool"])


def performance(**scores):
    return KEYS.assign(**scores).melt(list(KEYS), var_name="algorithm", value_name="aocc").dropna()


def results(*rows):
    labels = [
        f"{side}_{part}" for side in ("train", "test") for part in ("method", "size", "repetition")
    ]
    table = pd.DataFrame(rows, columns=[*labels, "overlap", "gap_closed"])
    return table.assign(dimension=2, sbs="GOMEA", gap_closed_without_overlap=table["gap_closed"])


def test_an_own_solver_is_judged_against_the_study_on_its_own_problems():
    scores = performance(
        modcma=[0.5, 0.2, 0.9, 0.9],
        GOMEA=[0.1, 0.6, 0.9, 0.9],
        mine=[0.8, 0.4, None, None],
        other=1.0,
    )
    assert assess_own_solvers(PROBLEMS, scores).findings[0] == (
        "mine: In 2d its mean is not clearly higher or lower than GOMEA's. It beats every rival on "
        "50.0% of its 2 problems, and adds 0.1500 to their VBS."
    )
    assert not assess_own_solvers(PROBLEMS, performance(modcma=0.5, GOMEA=0.1)).blocks


def test_an_own_solvers_rivals_that_tie_are_all_named():
    scores = performance(GOMEA=[0.5, 0.4, 0.5, 0.4], modcma=[0.5, 0.5, 0.4, 0.5], RCobyla=0, mine=1)
    _, summary, _, _, clearest = assess_own_solvers(PROBLEMS, scores).blocks
    assert "undecided which of modcma and GOMEA is the best" in summary
    assert clearest.rows.set_index("problem")["rival"]["a"] == "GOMEA and modcma"
    _, summary, *_ = assess_own_solvers(PROBLEMS, scores.query("algorithm != 'GOMEA'")).blocks
    assert "the best of them is modcma, with 0.475" in summary


def test_figure_8_all_curves_out_a_selectors_own_set_and_shows_undefined_as_such():
    grid = by_size(
        results(
            ("random", 5, 1, "random", 5, 1, 5, 1.0),
            ("random", 5, 1, "random", 5, 2, 0, 0.1),
            ("random", 5, 2, "random", 5, 1, 0, 0.3),
            ("random", 5, 3, "random", 5, 1, 0, np.nan),
            ("random", 5, 1, "unseen", 15, 1, 0, np.nan),
            ("bbob", 9, 1, "bbob", 9, 1, 9, 1.0),
            ("bbob", 9, 1, "unseen", 11, 1, 0, -0.5),
        )
    )
    cells = [text.get_text() for text in draw_grid(grid, "size").axes[0].texts]
    assert cells == ["20", "n/a", "–", "−50"]


def test_counts_how_often_matching_methods_win():
    closed = {"rr": 0.3, "gr": 0.1, "rg": 0.5, "gg": 0.4}
    rows = [(a, 5, 1, b, 5, 2, int(a != b), share) for (a, b), share in closed.items()]
    flattered = results(*rows).eval("gap_closed = gap_closed + overlap")
    assert "1 of 2 cases" in compare_selectors(flattered, NONE_CROWDED, {}, {}).blocks[-1]


def test_the_plane_is_fitted_on_bbob_alone():
    corners = [[0, 0, 0], [2, 0, 0], [0, 1, 0], [2, 1, 0]]
    others = [[1, 0.5, 50], [2, 1, -50], [0.1, 0.1, 0], [3, 0.5, 0]]
    traits = pd.DataFrame({"kind": ["bbob"] * 4 + ["generated"] * 4})
    projection = project(pd.DataFrame(corners + others), traits)
    np.testing.assert_allclose(projection.explained, [0.8, 0.2])
    assert projection.share_within_hull() == 0.75


def test_table_1_averages_over_repetitions():
    sets = pd.DataFrame({"dimension": 2, "size": 5, "method": "random", "mean_distance": [1, 2]})
    assert tabulate_diversity(sets, NONE_CROWDED).to_numpy().tolist() == [[2, 5, "random", 2, 1.5]]


def test_without_sets_of_120_the_nearest_size_is_featured():
    methods = pd.Series(["random", "random", "bbob"])
    assert featured_size(methods, pd.Series([24, 300, 120])) == 300


def test_the_grids_name_the_sbs_that_they_count_from():
    rows = results(
        ("random", 5, 1, "unseen", 15, 1, 0, 0.1), ("bbob", 5, 1, "unseen", 15, 1, 0, 0.5)
    )
    *_, common = compare_selectors(rows, NONE_CROWDED, {}, {}).blocks
    assert "GOMEA, the portfolio's SBS as found on all problems." in common.caption
    rows = rows.assign(sbs=["a", "b"])
    *_, own = compare_selectors(rows, NONE_CROWDED, {}, {}, "training_set").blocks
    assert "a or b, the portfolio's SBS as found on each selector's training set." in own.caption


def test_optimizers_that_tie_on_a_suite_are_all_named():
    problems = PROBLEMS.assign(suite=list("xxyy"), reference="optimum", least_value=0.0)
    scores = performance(a=[0.5, 0.5, 0, 0], b=[0.5, 0.5, 0, 0], c=0.0)
    tables = problems, scores, KEYS.assign(precision=[1, 1, 1e3, 1e3])
    best, note = describe_suites(
        *(it.assign(problem=it["problem"] + "-i1") for it in tables)
    ).findings
    assert best == "The best optimizer of each suite in 2d. x: undecided between a and b."
    assert note.startswith("On 2 problems of y, no run came within 100 of the stated optimum")


def test_the_lead_says_how_many_problems_have_results():
    conditions = {"runs": 1, "bbob_runs": 1, "measure": AOCC, "outlier_level": 0}
    whole, part = (
        compose_page([], {}, PROBLEMS, performance(a=scores), **conditions)
        for scores in (0.5, [0.5, None, None, None])
    )
    assert "4 problems in 2d" in whole
    assert "scored on" not in whole
    assert "The optimizers and selectors are scored on 1 problem in 2d" in part
