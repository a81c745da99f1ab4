"""The transfer study, on made-up suites whose best optimizer follows from one feature."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

from bbselect.pipelines.modeling import ModelingParameters
from bbselect.pipelines.modeling.transfer_nodes import tabulate_across_suites
from bbselect.pipelines.transfer_parameters import TransferParameters
from bbselect.problems.table import KEY
from bbselect.reports.page import drawings
from bbselect.reports.rendering import render_page
from bbselect.reports.study.transfer import describe_transfer
from bbselect.selection.remoteness import remoteness
from bbselect.selection.selectors import fit_selector
from bbselect.selection.transfer.design import relation
from bbselect.selection.transfer.scores import score_by_suite, with_results
from bbselect.selection.transfer.trials import Learner, TransferStudy
from tests.pages import BLANK_FIGURE

SUITES = ["home", "alike", "<b>$contrary"]
REGRESSION = Learner(partial(fit_selector, "regression"), lambda kept: kept)


def made_up(instances=2):
    """`local` wins where `x` is low, but in the last suite the rule is the other way round."""
    rows = [
        (2, f"{suite}-f{function}-i{instance}", suite, function / 11 + instance / 1000)
        for suite in SUITES
        for function in range(12)
        for instance in range(instances)
    ]
    table = pd.DataFrame(rows, columns=[*KEY, "suite", "x"]).assign(kind="own", function=0)
    x = table["x"].where(table["suite"] != SUITES[-1], 1 - table["x"])
    aocc = table[KEY].assign(local=1 - 0.9 * x, wide=0.45)
    aocc.loc[table["suite"] == "alike", "wide"] = 0.6
    return table.drop(columns="x"), table[[*KEY, "x"]], aocc


def design_of(suites=SUITES, **changes):
    usual = {"train_on": "home", "size": 8, "repetitions": 2}
    return TransferParameters(**usual | changes).design(suites)


def run(design, problems, features, aocc, learner=REGRESSION, search=lambda problems: []):
    study = TransferStudy(design, {"regression": learner}, list, search)
    choices = with_results(study.choices(problems, features, aocc), aocc)
    return choices, score_by_suite(choices, aocc, design)


@pytest.fixture(scope="module")
def results():
    return run(design_of(methods="random matched weights bbob"), *made_up())


def test_a_rule_carries_over_only_to_a_suite_that_follows_it(results):
    cells = results[1].query("method == 'all'").set_index("tested_on")
    assert cells.loc["alike", "low"] > 0 > cells.loc[SUITES[-1], "high"]
    assert cells["relation"].tolist() == ["training", "unseen", "unseen", "unseen"]
    assert cells["functions"].tolist() == [12, 12, 12, 24]
    assert cells["is_held_out"].tolist() == [False, False, False, True]


def test_the_sbs_comes_from_the_training_suite_and_the_gap_is_the_usual_one(results):
    choices, scores = results
    (cell,) = scores.query("method == 'all' and tested_on == 'alike'").itertuples()
    assert (cell.sbs, cell.best_on_test) == ("local", "wide")
    chosen = choices.query("method == 'all' and suite == 'alike'").set_index("problem")["choice"]
    aocc = made_up()[2].set_index("problem").loc[chosen.index, ["local", "wide"]]
    reached, sbs = np.mean([aocc.at[pair] for pair in chosen.items()]), aocc["local"].mean()
    gap = aocc.max(axis=1).mean() - sbs
    assert cell.gap_closed == pytest.approx((reached - sbs) / gap)
    assert cell.lead_over_best == pytest.approx((reached - 0.6) / gap)


def test_more_instances_of_the_same_functions_do_not_narrow_an_interval(results):
    choices, scores = results
    copies = [choices.assign(problem=choices["problem"] + "0" * copy) for copy in range(5)]
    aocc = made_up()[2]
    aocc = pd.concat(aocc.assign(problem=aocc["problem"] + "0" * copy) for copy in range(5))
    more = score_by_suite(pd.concat(copies), aocc, design_of())
    assert (more["problems"] == 5 * scores["problems"]).all()
    np.testing.assert_allclose(more[["low", "high"]], scores[["low", "high"]])


def test_no_selector_is_tested_on_a_function_that_it_has_seen():
    overlaps = []

    class Spy:
        def __init__(self, features, aocc):
            self.seen = self.functions(aocc)

        def functions(self, table):
            return {name.rpartition("-i")[0] for _, name in table.index}

        def select(self, features):
            overlaps.append(self.seen & self.functions(features))
            return pd.Series("local", features.index)

    design = design_of(train_on=["home", "alike"], methods="greedy performance")
    choices, _ = run(design, *made_up(), Learner(Spy, lambda kept: kept))
    assert len(overlaps) == 3 * (5 + 2 * 2)
    assert not any(overlaps)
    tested = choices[choices["method"] == "all"].groupby("trained_on")["problem"].nunique()
    assert tested.to_dict() == {"home": 72, "alike": 72, "home+alike": 72}


@pytest.mark.parametrize("lucky_on", ["home-f3-", "alike-"])
def test_no_test_problem_decides_a_portfolio(lucky_on):
    """`lucky` wins on one function of a training suite, or on the whole of the other one."""
    problems, features, aocc = made_up()
    is_lucky = problems["problem"].str.startswith(lucky_on)
    performance = aocc.assign(lucky=100.0 * is_lucky).melt(
        KEY, var_name="algorithm", value_name="aocc"
    )
    modeling = ModelingParameters(portfolio=None, portfolio_size=2, ties="first", seed=0)
    aocc = tabulate_across_suites(performance, problems, modeling)
    design = design_of(train_on=["home", "alike"], methods="performance", repetitions=1)
    search = partial(modeling.searched_portfolio, performance)
    choices, scores = run(design, problems, features, aocc, search=search)
    assert "lucky" in set(choices["choice"])
    on_lucky = choices[choices["problem"].str.startswith(lucky_on)]
    on_lucky = on_lucky[(on_lucky["trained_on"] == "home") | (on_lucky["suite"] == "home")]
    assert set(on_lucky["portfolio"]) == {("local", "wide")}
    assert "lucky" not in {*on_lucky["choice"], *on_lucky["sbs"]}
    assert on_lucky["vbs_aocc"].max() <= 1
    assert scores.query("trained_on == 'home' and tested_on == 'alike'")["vbs_aocc"].max() <= 1


def test_a_solver_that_ran_on_few_problems_takes_none_out_of_the_study():
    problems, _, aocc = made_up()
    rare = aocc.assign(rare=np.where(problems["suite"] == "home", 1.0, np.nan))
    performance = rare.melt(KEY, var_name="algorithm", value_name="aocc").dropna()
    modeling = ModelingParameters(selector="regression", portfolio=None, ties="first", seed=0)
    table = tabulate_across_suites(performance, problems, modeling)
    assert (list(table), len(table)) == ([*KEY, "local", "wide"], len(problems))


def test_a_method_runs_only_where_the_training_suites_allow_it(results):
    repetitions = results[0].groupby("method")["repetition"].max()
    assert repetitions.to_dict() == {"all": 1, "matched": 2, "random": 2}


def test_a_suite_of_few_functions_gets_no_interval():
    problems, features, aocc = made_up()
    is_kept = ~problems["problem"].str.match(r"alike-f[0-4]-")
    choices, scores = run(design_of(), problems[is_kept], features, aocc)
    findings = describe_transfer(scores, choices, pd.DataFrame()).findings
    assert "no interval for 1 test on" in findings[1]
    assert "of 1 other test on" in findings[2]
    scores = scores.set_index("tested_on")
    assert scores.loc["alike", ["gap_closed", "low"]].isna().tolist() == [False, True]


def test_a_selector_that_fails_is_named_with_its_training_problems():
    fit = partial(fit_selector, "KNeighborsRegressor", settings={"n_neighbors": 20})
    with pytest.raises(ValueError, match="18 training problems from home in 2d: KNeighbors"):
        run(design_of(), *made_up(), Learner(fit, lambda kept: kept))


def test_suites_from_the_same_basic_functions_do_not_count_as_unseen():
    assert relation("families+ma-bbob", "sbox") == relation("cec2017", "cec2022") == "related"
    design = design_of(["ma-bbob", "bbob", "cec2022"], train_on="ma-bbob")
    assert design.held_out == ["cec2022"]


def test_remoteness_is_the_nearest_distance_over_the_usual_one_between_functions():
    random = np.random.default_rng(0)
    training, new = (pd.DataFrame(random.random((count, 3))) for count in (30, 1200))
    groups = np.arange(30) // 3
    apart = partial(cdist, metric="seuclidean", V=training.var(ddof=0))
    within = np.where(groups[:, None] == groups, np.inf, apart(training, training))
    expected = apart(new, training).min(axis=1) / np.median(within.min(axis=1))
    np.testing.assert_allclose(remoteness(new, training, groups), expected, rtol=1e-6)
    assert np.isnan(remoteness(new, training, np.zeros(30))).all()


def test_the_report_states_the_outcomes_and_draws_them(results):
    choices, scores = results
    section = describe_transfer(scores, choices, pd.DataFrame())
    assert "of 2 tests on a suite" in section.findings[1]
    assert "above zero in 1 and below zero in 1" in section.findings[1]
    figures = {name: draw() for name, draw in drawings([section]).items()}
    matrix = figures["transfer_matrix_2d"].axes[0]
    assert len(matrix.patches) == (scores.query("method == 'all'")["low"] > 0).sum()
    page = render_page("", [section], dict.fromkeys(figures, BLANK_FIGURE))
    assert "matched" in page
    assert "<b>$" not in page


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"train_on": "hoem"}, "Did you mean 'home'"),
        ({"test_on": "cec2022"}, "transfer.test_on names a suite that generation.suites lacks"),
        ({"train_on": None, "test_on": "home"}, "`test_on` needs `train_on`"),
        ({"methods": "gredy"}, "Did you mean 'greedy'"),
        ({"suites": ["home"]}, "at least two suites"),
    ],
)
def test_impossible_settings_are_refused(changes, message):
    with pytest.raises(ValueError, match=message):
        design_of(**changes)
