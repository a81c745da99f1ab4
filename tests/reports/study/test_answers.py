"""The report's opening, on studies whose answers are known by construction."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from bbselect.assessment.leaders import Mean
from bbselect.problems.table import IMPORTED, KEY
from bbselect.reports.study.answers import Study, answer_questions
from bbselect.reports.study.by_dimension import Dimensions
from bbselect.reports.study.trials import Trials
from tests.pipelines.reporting.made_up_study import (
    ma_bbob_problems,
    made_up_study,
    own_problems,
    run_reporting,
)

PROBLEMS = own_problems(60)
IS_EVEN = np.arange(60) % 2 == 0
# Each specialist has 0.9 on every second problem. `left` is the better one on the others.
SPECIALISTS = {"left": np.where(IS_EVEN, 0.9, 0.5), "right": np.where(IS_EVEN, 0.1, 0.9)}


class Choose:
    """Chooses the right specialist on the problems that it `knows`, and else the wrong one."""

    def __init__(self, knows=True):
        self.names = pd.Series(np.where(knows == IS_EVEN, "left", "right"), PROBLEMS["problem"])

    def select(self, features):
        return self.names[features.index]


def study_of(scores, problems=PROBLEMS, engine="compiled", **settings):
    table = problems[KEY].assign(**scores).melt(KEY, var_name="algorithm", value_name="aocc")
    defaults = {"methods": ["random", "greedy"], "sizes": [6], "selector": lambda label: Choose()}
    performance = table.dropna().assign(engine=engine)
    return made_up_study(problems, performance=performance, **defaults | settings)


def answers(study):
    blocks = run_reporting(study, "answers_section").load("answers_section").blocks
    topics = ["best", "perfect", "beats", "portfolio", "training"]
    return {topic: block.text for topic, block in zip(topics, blocks, strict=False)}


def test_perfect_selectors_still_lose_to_the_optimizer_that_they_may_not_choose():
    found = answers(study_of(SPECIALISTS | {"modcma": 0.95}))
    assert found["best"] == (
        "modcma. The single best solver (SBS) by mean AOCC is modcma, with 0.950. Next is left, "
        "with 0.700."
    )
    assert found["perfect"].startswith("0.000.")
    assert found["beats"].startswith("No. On unseen problems all 4 selectors do worse than always")
    assert "0.050 (0.050 to 0.050) lower" in found["beats"]
    assert found["portfolio"].startswith("A portfolio of 2 optimizers. As in the paper, modcma")
    assert found["portfolio"].endswith("SBS is left, and the portfolio's gap is 0.200.")
    assert found["training"].startswith("Undecided.")


def test_with_everyone_in_the_portfolio_nothing_is_said_to_be_left_out():
    scores = SPECIALISTS | {"modcma": 0.3}
    found = answers(study_of(scores, modeling={"portfolio": list(scores)}))
    assert found["perfect"].startswith("0.200.")
    assert found["beats"].startswith("Yes. On unseen problems 4 of 4 selectors did better")
    assert found["portfolio"] == "A portfolio of all 3 optimizers."
    listed = answers(study_of(scores, modeling={"portfolio": list(SPECIALISTS)}))
    assert "The setting modeling.portfolio leaves out modcma." in listed["portfolio"]


def test_a_lead_within_its_interval_decides_nothing():
    noise = np.random.default_rng(0).normal(0, 0.05, (2, 60))
    first, second = noise - noise.mean(axis=1, keepdims=True)
    scores = SPECIALISTS | {"modcma": 0.901 + first, "mine": 0.9 + second}
    found = answers(study_of(scores, modeling={"portfolio": list(SPECIALISTS)}))
    assert found["best"].startswith("Undecided between modcma and mine.")
    assert found["beats"].startswith("Undecided.")


@pytest.mark.parametrize(("kinds", "verdict"), [(1, "Yes."), (6, "Undecided.")])
def test_a_narrow_lead_is_no_yes_if_it_is_the_highest_of_several(kinds, verdict):
    study = study_of(SPECIALISTS)
    standings = run_reporting(study, "standings").load("standings")
    leads = np.linspace(0.1, -0.1, kinds)
    results = pd.DataFrame({"method": "random", "size": range(kinds), "lead": leads})
    narrow = Mean(0.1, (0.1 / 2.2) ** 2, 50)  # p = 0.03
    trials = {7: Trials(results.assign(closed=leads), ("random", 0), narrow)}
    beats = answer_questions(Study(Dimensions([7]), standings, trials, {})).blocks[2].text
    assert beats.startswith(verdict)
    assert ("can be chance" in beats) == (kinds > 1)


def test_a_selector_that_always_picks_the_sbs_is_not_ahead_by_rounding():
    scores = SPECIALISTS | {"left": np.random.default_rng(1).uniform(0.6, 1, 60)}
    found = answers(study_of(scores, repetitions=[5], selector=lambda label: Choose(IS_EVEN)))
    assert found["beats"].startswith("No. On unseen problems 0 of 10 selectors did better")


def test_a_tie_within_the_portfolio_is_named():
    scores = {"left": 1.0 * IS_EVEN, "right": 1.0 * ~IS_EVEN, "modcma": 0.7}
    assert "SBS is left (not clearly ahead of right)" in answers(study_of(scores))["portfolio"]


@pytest.mark.parametrize(
    ("knowing", "settings", "verdict"),
    [
        ({"greedy"}, {}, "Greedy sets of 6. Greedy sets of 6 close the most of the portfolio's"),
        (
            {"greedy"},
            {"modeling": {"sbs": "training_set"}},
            "Greedy sets of 6. Greedy sets of 6 close the most",
        ),
        ({"greedy"}, {"repetitions": [1]}, "Undecided. Greedy sets of 6 close the most"),
        (set(), {}, "None of these."),
        ({"random"}, {"methods": ["random"]}, "No two kinds can be compared."),
    ],
)
def test_the_training_set_follows_the_data(knowing, settings, verdict):
    study = study_of(SPECIALISTS, selector=lambda label: Choose(label[1] in knowing), **settings)
    assert answers(study)["training"].startswith(verdict)


def test_without_a_gap_or_an_unseen_problem_there_is_no_verdict():
    no_gap = answers(study_of({"left": 0.9, "right": 0.1}))
    assert no_gap["training"].startswith("None is needed.")
    all_seen = answers(study_of(SPECIALISTS, methods=["random"], sizes=[60], repetitions=[1]))
    assert all_seen["beats"].startswith("Unknown")


def test_missing_results_are_named_and_flatter_nobody():
    few = np.where(np.arange(60) < 5, 1.0, np.nan)
    found = answers(study_of(SPECIALISTS | {"mine": few}))["best"]
    assert found.startswith("left.")
    assert "leaves out mine, which ran on only some" in found

    # The only optimizer with all results must not be best for that reason.
    scores = SPECIALISTS | {"left": np.where(np.arange(60) < 50, SPECIALISTS["left"], np.nan)}
    study = study_of(
        scores, engine=IMPORTED, modeling={"selector": "regression", "features": "ela"}
    )
    found = answers(study)["best"]
    assert "is left, with 0.700" in found
    assert "every result count: 50 of 60." in found


def test_one_selectors_lead_has_the_interval_of_a_paired_test():
    knows = np.random.default_rng(0).random(60) < 0.8
    study = study_of(
        SPECIALISTS, methods=["random"], repetitions=[1], selector=lambda label: Choose(knows)
    )
    lead = run_reporting(study, "selector_trials").load("selector_trials")[7].lead
    is_unseen = ~PROBLEMS["problem"].isin(study["instance_sets"]["problem"])
    reached = np.where(knows == IS_EVEN, SPECIALISTS["left"], SPECIALISTS["right"])
    test = stats.ttest_rel(reached[is_unseen], SPECIALISTS["left"][is_unseen])
    assert (lead.low, lead.high) == pytest.approx(test.confidence_interval())


def test_the_trials_agree_with_the_stored_scores():
    study = made_up_study(ma_bbob_problems(dimensions=(2, 5)))
    trials = run_reporting(study, "selector_trials").load("selector_trials")
    for dimension, stored in study["gap_closed"].query("test_method == 'unseen'").groupby(KEY[0]):
        results, first = trials[dimension].results, trials[dimension].first
        np.testing.assert_allclose(results["closed"], stored["gap_closed"])
        leads = results.groupby(["method", "size"])["lead"].mean()
        assert trials[dimension].lead.value == pytest.approx(leads[first])


def test_what_dimensions_share_is_said_once_and_only_where_it_holds():
    dimensions = Dimensions([2, 3, 5])
    assert dimensions.each({2: "a", 3: "a", 5: "a"}) == "a"
    assert dimensions.each({2: "a", 3: "a"}) == "a in 2d and 3d"
    assert dimensions.each({2: "a", 3: "b", 5: "a"}) == "a in 2d and 5d; b in 3d"
    parts = {2: ("A has", "1"), 3: ("B has", "2"), 5: ("A has", "3")}
    assert list(dimensions.sentences(parts)) == ["A has 1 in 2d and 3 in 5d.", "B has 2 in 3d."]
