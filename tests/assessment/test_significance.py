"""The tests against independent oracles, and their error rates in simulations."""

from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from bbselect.assessment.leaders import leaders
from bbselect.assessment.scores import Scores, mean_difference
from bbselect.assessment.significance import Friedman, RankSum, holm, signed_rank_test

quick = settings(derandomize=True, max_examples=40, deadline=None)
samples = st.lists(st.integers(0, 6), min_size=1, max_size=9)


def padded(values, size=9):
    return np.r_[values, np.full(size - len(values), np.nan)]


@quick
@given(samples, samples)
def test_the_rank_sum_test_is_scipys_and_its_effect_size_counts_pairs(first, second):
    test = RankSum.of(padded(first), padded(second))
    assert test.a12 == pytest.approx(
        np.mean([(a > b) + (a == b) / 2 for a, b in product(first, second)])
    )
    oracle = stats.mannwhitneyu(first, second, method="asymptotic").pvalue
    assert test.p_value == pytest.approx(oracle if len({*first, *second}) > 1 else 1)


def test_the_stratified_test_agrees_with_shuffling_within_each_function():
    random = np.random.default_rng(1)
    both = random.integers(0, 9, (3, 16)) + np.r_[np.ones(8), np.zeros(8)]
    shuffled = random.permuted(np.tile(both, (20_000, 1, 1)), axis=2)

    def distance(values):
        signs = np.sign(values[..., :8, None] - values[..., None, 8:])
        return np.abs(signs.sum(axis=(-3, -2, -1)))

    oracle = (distance(shuffled) >= distance(both)).mean()
    assert 0.01 < oracle < 0.5
    assert RankSum.of(both[:, :8], both[:, 8:]).stratified().p_value == pytest.approx(
        oracle, abs=0.01
    )


def test_the_signed_rank_test_agrees_with_trying_all_signs():
    differences = np.array([0, 0.3, -0.1, 0.7, 0.2, -0.4, 0.9, 0.5, 0.6, 0.8])
    sums = np.array(list(product([-1, 1], repeat=9))) @ np.arange(1, 10)
    oracle = (np.abs(sums) >= 45 - 2 * (1 + 4)).mean()
    assert signed_rank_test(differences) == (pytest.approx(oracle), True)
    assert signed_rank_test(-differences) == (pytest.approx(oracle), False)
    assert signed_rank_test(np.zeros(12)) == (1, False)


@quick
@given(st.lists(st.floats(0, 1), min_size=1, max_size=6))
def test_holms_correction_is_bonferronis_on_the_worst_subset(p_values):
    family = [*p_values, 1, 1]
    subsets = [it for n in range(len(family)) for it in combinations(range(len(family)), n + 1)]
    bonferroni = {it: min(1, len(it) * min(family[place] for place in it)) for it in subsets}
    oracle = [
        max(p for it, p in bonferroni.items() if place in it) for place in range(len(p_values))
    ]
    assert holm(np.array(p_values), len(family)) == pytest.approx(oracle)


def test_holms_correction_treats_each_column_by_itself():
    corrected = holm(np.array([[0.01, 0.6], [0.04, 0.02], [0.03, 0.2]]))
    assert corrected.T.tolist() == [
        pytest.approx([0.03, 0.06, 0.06]),
        pytest.approx([0.6, 0.06, 0.4]),
    ]


def test_friedmans_statistic_is_the_textbooks():
    scores = np.random.default_rng(0).normal(np.arange(4) / 2, size=(12, 4))
    ranks = Scores(scores[..., None], list("abcd")).mean_ranks
    assert ranks.idxmin() == "d"
    statistic = 12 * 12 / (4 * 5) * ((ranks - 2.5) ** 2).sum()
    assert Friedman.of(scores)[:2] == pytest.approx((statistic, stats.chi2.sf(statistic, 3)))
    assert Friedman.of(np.zeros((12, 4))).p_value == 1


def test_the_critical_difference_is_exceeded_by_chance_one_time_in_twenty():
    ranks = np.random.default_rng(0).random((4000, 24, 8)).argsort(axis=2).mean(axis=1)
    difference = Friedman.of(np.zeros((24, 8))).critical_difference
    assert (np.ptp(ranks, axis=1) > difference).mean() == pytest.approx(0.05, abs=0.015)


def test_the_interval_over_one_functions_runs_is_welchs():
    first, second = [1.0, 4, 2, 8, 5], [0.5, 1, 0.7]
    lead = mean_difference(padded(first)[None], padded(second)[None], over_functions=False)
    oracle = stats.ttest_ind(first, second, equal_var=False).confidence_interval()
    assert (lead.low, lead.high) == pytest.approx(oracle)


def test_many_functions_follow_the_rule_of_all_reports():
    values = np.random.default_rng(0).normal(np.arange(6)[:, None] / 9, size=(12, 6, 4))
    scores = Scores(values, list("abcdef"))
    assert 1 < len(scores.leaders) < 6
    assert scores.leaders == leaders(pd.DataFrame(values.mean(axis=2), columns=list("abcdef")))


def test_single_runs_on_one_function_decide_nothing():
    assert Scores(np.array([[[1.0], [0.0]]]), ["a", "b"]).leaders == ["a", "b"]


@pytest.mark.parametrize("functions", [2, 12])
def test_equal_optimizers_are_rarely_told_apart(functions):
    """Correcting for the rivals alone would fail here, because the results choose the first."""
    random, errors = np.random.default_rng(0), []
    for _ in range(150):
        difficulty = random.exponential(size=(functions, 1, 1))
        scores = Scores(difficulty * random.exponential(size=(functions, 6, 10)), list("abcdef"))
        errors.append([len(scores.leaders) == 1, scores.versus()["p_holm"].min() < 0.05])
    assert np.mean(errors, axis=0).max() <= 0.075


@pytest.mark.parametrize("functions", [2, 12])
def test_a_real_lead_is_found_with_its_direction(functions):
    values = np.random.default_rng(0).normal([[0], [3], [6]], size=(functions, 3, 10))
    table = Scores(values, list("abc")).versus("b").set_index("rival")
    assert (table["p_holm"] < 0.01).all()
    assert table["is_ahead"].to_dict() == {"a": True, "c": False}
    assert table.loc["a", "wins"] == table.loc["c", "losses"] == functions
    assert table["a12"].tolist() == pytest.approx([0.017, 0.983], abs=0.03)
