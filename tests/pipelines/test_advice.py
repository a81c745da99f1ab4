import ioh
import numpy as np
import pandas as pd
import pytest

import bbselect as bb
from bbselect.advice.advisor import Advisor, Verdict
from bbselect.advice.store import read_advisor
from bbselect.pipelines.advice.nodes import (
    gather_cases,
    generate_unscaled,
    pair_with_unseen,
    train_advisors,
)
from bbselect.pipelines.advice.parameters import AdviceParameters
from bbselect.pipelines.performance.parameters import PerformanceParameters
from bbselect.pipelines.selector_study.nodes import run_ngopt
from bbselect.pipelines.selector_study.parameters import SelectorStudyParameters
from bbselect.pipelines.selector_study.report_nodes import assess_recommend
from bbselect.problems.table import WEIGHTS, from_table
from bbselect.reports.rendering import render_page
from bbselect.selection.splits import is_held_out
from tests.studies import Study

ADVICE = AdviceParameters(unscaled_instances=1, most_problems=100, ngopt_problems=3, seed=0)
RUNS = PerformanceParameters(
    algorithms=["ConfiguredPSO", "DifferentialEvolution"],
    engine="compiled",
    runs=2,
    bbob_runs=2,
    budget_factor=100,
    seed=0,
)
STUDY = SelectorStudyParameters(
    score_on="test", sizes=[1], repetitions=[1], peer_sizes=None, peer_repetitions=1, seed=0
)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """By the command that `recommend` gives for a dimension without a selector."""
    study = Study(tmp_path_factory.mktemp("advice"))
    study.configure(
        generation={"with_few_components": 10, "bbob_instances": 1},
        performance={"budget_factor": RUNS.budget_factor},
        advice=ADVICE.model_dump(),
    )
    command = bb.recommend(sum, 0, 1, dimension=4).reason.splitlines()[1].split()
    assert command[:3] == ["bbselect", "run", "--pipelines"]
    study.run(command[3], command[5].replace("data/4d", "data"))
    return study


def test_recommend_takes_a_new_selector_and_chooses_as_in_the_trials(trained):
    folder = trained.folder / "data/06_models/advice"
    problems = pd.concat([trained.table("problems"), trained.table("unscaled_problems")])
    trials = trained.table("advice_trials")
    is_tested = is_held_out(problems) | (problems["components"] == 1)
    assert sorted(trials["problem"]) == sorted(problems["problem"][is_tested])
    # So few problems have a design each, in this order.
    for seed, trial in enumerate(trials[:6].itertuples(), 1000):
        advice = bb.recommend(from_table(problems)[trial.problem], seed=seed, selectors=folder)
        assert (advice.algorithm, advice.evaluations) == (trial.algorithm, 200)
        assert advice.abstained == (trial.verdict not in (Verdict.SWITCH, Verdict.STAY))
        assert sorted(advice.ranking.index) == RUNS.algorithms
        assert "budget=400" in advice.code
    assert bb.recommend(sum, 0, 1, dimension=2, selectors=folder).evaluations == 100


def test_no_advisor_is_tested_on_what_it_has_learnt_from(trained):
    problems, performance = trained.table("problems"), trained.table("performance")
    unscaled = trained.table("unscaled_problems")
    runs = pd.read_parquet(list(trained.folder.glob("data/0*/unscaled_runs/*.parquet")))
    weights = pd.concat([problems, unscaled]).set_index("problem")[WEIGHTS]

    def pairs(spoilt):
        first, second = (
            table.assign(aocc=table["aocc"].mask(table["problem"].isin(spoilt), 0.5))
            for table in (performance, runs)
        )
        cases = gather_cases(problems, first, unscaled, second)
        return pair_with_unseen(train_advisors(cases, RUNS, ADVICE), cases, RUNS, ADVICE)

    usual = pairs([])
    assert len(usual) == 5  # the mixtures, and four folds of functions
    used = read_advisor(trained.folder / "data/06_models/advice/4d.npz")
    assert used.overall.to_numpy() == pytest.approx(usual[0][0].overall.to_numpy())
    for number in 0, 3:
        advisor, unseen = usual[number]
        related = unseen.definitions.index
        if number:
            related = weights.index[weights.loc[:, weights.loc[related].any()].any(axis=1)]
        spoilt = [other.to_arrays() for other, _ in pairs(related)]
        np.testing.assert_equal(spoilt[number], advisor.to_arrays())
    assert not np.array_equal(spoilt[0]["overall"], usual[0][0].to_arrays()["overall"])


def test_an_advisor_does_not_trust_a_gain_that_comes_from_recognising_functions():
    random, groups = np.random.default_rng(0), np.repeat(np.arange(24), 10)
    features = pd.DataFrame(np.eye(24)[groups] + random.normal(0, 0.01, (240, 24))).add_prefix("x")
    aocc = pd.DataFrame({"steady": 0.55, "erratic": 0.2 + 0.6 * (groups % 2)})

    def least_signal(labels):
        return Advisor.fit(features, aocc, labels, np.zeros((1, 2)), 1).least_signal

    assert least_signal(groups) == np.inf
    assert least_signal(np.arange(240)) < np.inf


def test_unscaled_problems_have_bbobs_own_values():
    unscaled = from_table(generate_unscaled(pd.DataFrame({"dimension": [3]}), ADVICE))
    offsets = np.random.default_rng(0).uniform(-0.5, 0.5, (5, 3))
    for function in 1, 8, 12:
        ours = unscaled[f"u{function:02}-0000"]
        theirs = ioh.get_problem(function, int(ours.instances[function - 1]), 3)
        expected = np.array(theirs(theirs.optimum.x + offsets)) - theirs.optimum.y
        assert ours(ours.optimum + offsets) == pytest.approx(expected)


def test_the_section_sets_recommend_beside_ngopt_on_the_same_problems(trained):
    shards = run_ngopt(
        trained.table("problems"),
        RUNS.model_copy(update={"budget_factor": 5}),
        ADVICE,
        STUDY,
    )
    ngopt = pd.concat(shard.compute() for shard in shards)
    trials = trained.table("advice_trials")
    section = assess_recommend(trials, trained.table("advice_oddities"), ngopt, STUDY)
    same = trials.set_index("problem").loc[ngopt["problem"]]
    lead = same["charged"].mean() - ngopt["aocc"].mean()
    assert (
        f"on 3 problems, recommend with its sample charged differs from NGOpt by {lead:+.3f}"
        in section.findings[-1]
    )
    assert "white noise" in render_page("", [section])
    developing = STUDY.model_copy(update={"score_on": "validation"})
    assert not run_ngopt(trained.table("problems"), RUNS, ADVICE, developing)
    assert not assess_recommend(trials, trials, ngopt, developing).findings
