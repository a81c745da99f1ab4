"""Where each optimizer wins, on made-up results."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from bbselect.landscape.ela.features import FEATURE_NAMES
from bbselect.problems.table import KEY
from bbselect.reports.page import Definitions, Plot, Table
from bbselect.reports.study.feature_phrases import PHRASES
from bbselect.reports.study.marks import find_marks
from bbselect.reports.study.problem_groups import problem_groups
from bbselect.reports.study.standings import rank_optimizers
from bbselect.reports.study.wins import describe_wins
from tests.pipelines.reporting.made_up_study import ma_bbob_problems

PROBLEMS = ma_bbob_problems(mixtures=92)
IS_SMOOTH = PROBLEMS["function"].isin([1, 2, 8]) | (PROBLEMS["components"] == 2)


def blocks(**scores):
    """The section's blocks by kind. `ic.m0` is low on the smooth problems."""
    table = PROBLEMS[KEY].assign(**scores)
    performance = table.melt(KEY, var_name="algorithm", value_name="aocc")
    noise, other = np.random.default_rng(0).random((2, len(table)))
    features = PROBLEMS[KEY].assign(**{"ic.m0": noise - IS_SMOOTH, "other": other})
    standings = rank_optimizers(PROBLEMS, performance, table)
    found = describe_wins(standings, PROBLEMS, performance, features).blocks
    return {kind: [it for it in found if type(it) is kind] for kind in (Definitions, Plot, Table)}


def test_an_optimizers_functions_group_and_mark_are_named():
    is_quick = IS_SMOOTH | (PROBLEMS["problem"] == "f3-i0")
    found = blocks(quick=1.0 * is_quick, steady=0.5, poor=0.0)
    profiles = found[Definitions][0].terms
    assert list(profiles) == ["steady", "quick", "poor"]
    assert profiles["quick"].startswith(
        "Wins 11 problems (7.9%), including every instance of BBOB's f1, f2 and f8."
    )
    assert "a low ic.m0 (ruggedness: " in profiles["quick"]
    assert "a high ic.m0" in profiles["steady"]
    assert profiles["poor"] == "Wins no problem."
    groups = found[Table][0].rows.set_index("group")
    assert groups.loc["BBOB f1–f5, separable", "won by quick"] == 0.5
    assert groups.loc["BBOB f1–f5, separable", "best in mean AOCC"].startswith("undecided between")
    assert groups.loc["2 components", "best in mean AOCC"] == "quick"
    by_function = found[Plot][0].draw().axes[0]
    cells = {text.get_position(): text.get_text() for text in by_function.texts}
    assert [cells.get((function, 1)) for function in range(4)] == ["100", "100", "50", None]


def test_a_tie_is_nobodys_win():
    found = blocks(a=0.5, b=0.5)
    (profiles,) = found[Definitions]
    assert set(profiles.terms.values()) == {"Wins no problem."}
    assert "happens on 140 problems" in profiles.caption
    assert [plot.name for plot in found[Plot]] == ["wins_2d"]


@pytest.mark.parametrize("seed", range(5))
def test_a_marks_strength_is_the_area_under_the_roc_curve(seed):
    random = np.random.default_rng(seed)
    is_won = pd.Series(random.random(300) < 0.3)
    strong, weak = random.normal(size=(2, 300)).round(1) + np.outer([-2, 1], is_won)
    features = pd.DataFrame({"strong": strong, "copy": strong + 0.1 * weak, "weak": weak})
    first, second = find_marks(features, is_won.to_frame("a"), pd.Series(range(300)))["a"]
    assert (first.feature, first.side) == ("strong", "low")
    assert (second.feature, second.side) == ("weak", "high")
    assert first.auc == pytest.approx(roc_auc_score(is_won, -strong))
    assert second.auc == pytest.approx(roc_auc_score(is_won, weak))


def test_chance_and_copies_of_a_problem_seldom_make_a_mark():
    random = np.random.default_rng(0)
    copies = np.repeat(np.arange(60), 5)
    features = pd.DataFrame(random.random((60, 10))[copies]).add_prefix("feature")
    wins = pd.DataFrame((random.random((60, 40)) < 0.3)[copies])
    marks = find_marks(features, wins, pd.Series(copies))
    assert sum(map(bool, marks.values())) <= 5  # two are expected


def test_a_few_wins_on_a_features_commonest_value_make_no_mark():
    features = pd.DataFrame({f"peaks{n}": np.arange(60) % 2 for n in range(10)})
    wins = pd.DataFrame({"a": np.isin(range(60), [0, 2, 4, 6, 8])})
    assert find_marks(features, wins, pd.Series(range(60))) == {"a": []}


def test_every_landscape_feature_has_a_phrase():
    assert set(PHRASES) == set(FEATURE_NAMES)


def test_groups_come_in_the_order_of_bbob_components_and_other_kinds():
    rows = [("cec", 0, 0), ("generated", 0, 24), ("generated", 0, 3), ("bbob", 7, 1)]
    rows += [("generated", 0, 6), ("bbob", 1, 1)]
    groups = problem_groups(pd.DataFrame(rows, columns=["kind", "function", "components"]))
    assert groups.cat.codes.tolist() == [4, 3, 2, 1, 3, 0]
    assert groups[3] == "BBOB f6–f9, moderate conditioning"
