import numpy as np
import pandas as pd
import pytest
from numpy import inf
from scipy.stats import mannwhitneyu

from bbselect.assessment.comparison import ALL_FUNCTIONS, Comparison, Options
from bbselect.assessment.significance import runtime_p_values
from bbselect.errors import InputError
from bbselect.running.targets import HITTING_TIME_COLUMNS
from tests.assessment.made_up_runs import descents, runs_that_hit

FAST, SLOW = np.arange(10, 25), np.arange(20, 35)


def p_value(first, second):
    times = np.array([runs[HITTING_TIME_COLUMNS] for runs in (first, second)])
    return runtime_p_values(times, np.array([first["evaluations"], second["evaluations"]]), 0)[1]


def test_successful_runs_get_the_plain_rank_sum_test():
    fast, slow = runs_that_hit(FAST), runs_that_hit(SLOW)
    assert p_value(fast, slow) == pytest.approx(mannwhitneyu(FAST, SLOW).pvalue)
    assert p_value(slow, fast) == p_value(fast, fast) == 1


def test_failed_runs_rank_by_how_far_they_got():
    assert p_value(runs_that_hit(SLOW, targets=40), runs_that_hit(FAST, targets=30)) < 1e-6


def test_a_larger_budget_is_no_advantage():
    patient = runs_that_hit(FAST + 500, evaluations=1000)
    assert p_value(patient, runs_that_hit([inf] * 15, evaluations=100)) == 1


def test_only_the_best_is_tested_against_its_closest_rival_and_corrected():
    runs = pd.concat(
        runs_that_hit(times, algorithm=name, function=function)
        for name, times in {"fast": FAST, "slow": SLOW, "lost": [inf] * 15}.items()
        for function in (1, 2)
    )
    table = Comparison(runs).at_targets([1e-8]).head(3).set_index("algorithm")
    assert table["ert"].to_dict() == {"fast": 17, "slow": 27, "lost": inf}
    assert table["p_value"].dropna().to_dict() == pytest.approx(
        {"fast": 2 * mannwhitneyu(FAST, SLOW).pvalue}
    )


def test_functions_weigh_the_same_and_need_every_algorithm():
    runs = [runs_that_hit([4] * 9, algorithm=name) for name in "ab"]
    runs += [runs_that_hit([inf], algorithm=name, function=15) for name in "ab"]
    comparison = Comparison(pd.concat([*runs, runs_that_hit([4], function=2)]))
    ends = {g: comparison.ecdf(it, "a")["reached"].iloc[-1] for g, it in comparison.groups.items()}
    assert ends == {ALL_FUNCTIONS: 0.5, "separable": 1, "multimodal, global structure": 0}
    assert comparison.left_out == ["f2 Ellipsoid"]


def test_the_ranking_counts_only_the_budget_that_all_had():
    random = np.random.default_rng(0)
    brief, patient = (
        descents(random, {name: pace}, budget=budget).assign(aocc=aocc)
        for name, pace, budget, aocc in [("brief", 5, 100, 0.2), ("patient", 8, 4000, 0.95)]
    )
    comparison = Comparison(pd.concat([brief, patient]))
    assert (comparison.budget, comparison.scores.leaders) == (100, ["brief"])
    longer = Comparison(pd.concat([brief, patient]), options=Options(budget_factor=2000))
    assert (longer.budget, longer.scores.leaders) == (4000, ["patient"])


def test_a_last_generation_beyond_the_budget_rounds_nothing():
    runs = [runs_that_hit([5], n, targets=3, algorithm=str(n)) for n in (1000, 1008)]
    assert Comparison(pd.concat(runs)).at_budgets([1008])["is_exact"].all()
    assert not Comparison(pd.concat(runs)).is_cut


def test_runs_that_reach_no_target_are_ranked_by_their_final_values():
    runs = pd.concat(
        runs_that_hit([inf] * 15, algorithm=name, precision=scale * FAST, aocc=0.0)
        for name, scale in {"far": 1e7, "near": 1e4}.items()
    )
    comparison = Comparison(runs)
    assert (comparison.measure, comparison.scores.leaders) == ("precision", ["near"])
    assert comparison.versus["lead"].item() == pytest.approx(3)
    assert comparison.at_budgets([10, 100])["precision"].tolist() == [inf, inf, 17e7, 17e4]
    assert len(Comparison(runs, options=Options(measure="aocc")).scores.leaders) == 2


def test_a_suite_is_measured_at_its_own_targets_and_in_its_own_groups():
    comparison = Comparison(runs_that_hit([4], targets=41, function=20), "bbob-constrained")
    assert comparison.ranking.loc[0, ["targets_reached", "runs_solved"]].tolist() == [1, 1]
    assert comparison.at_targets([1e-8])["target"].tolist() == [1e-6]
    assert list(comparison.groups) == [ALL_FUNCTIONS, "ill-conditioned", "3 constraints"]


def test_dimensions_are_never_pooled():
    with pytest.raises(InputError, match="never aggregated over dimension"):
        Comparison(runs_that_hit([1, 2], dimension=[2, 3]))
