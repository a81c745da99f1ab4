"""The rule for what may be called best, against SciPy's t-tests."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from bbselect.assessment.leaders import Mean, difference, leaders, unpaired_leaders


@pytest.mark.parametrize("seed", range(20))
def test_the_leaders_are_those_that_a_paired_test_does_not_reject(seed):
    random = np.random.default_rng(seed)
    noise = random.normal(size=(random.integers(2, 30), 5))
    scores = pd.DataFrame(noise + random.normal(size=5), columns=list("abcde"))
    best = scores.mean().idxmax()
    tied = {it for it in scores.drop(columns=best) if p_value(scores[best], scores[it]) > 0.05}
    first, *others = leaders(scores)
    assert (first, set(others)) == (best, tied)


def p_value(first, second):
    return stats.ttest_rel(first, second).pvalue


@pytest.mark.parametrize("spreads", [[1, 1], [1, 1, 1], [0.05, 0.2, 0.5, 1, 1]])
def test_among_equals_one_is_called_best_at_most_once_in_twenty(spreads):
    studies = np.random.default_rng(0).normal(0, spreads, (200, 12, len(spreads)))
    false_bests = sum(len(leaders(pd.DataFrame(scores))) == 1 for scores in studies)
    assert false_bests <= stats.binom.ppf(0.99, len(studies), 0.05)


def test_copies_of_a_problem_are_no_evidence():
    scores = pd.DataFrame({"a": [3, 0, 2], "b": [0, 1, 1]})
    copies = scores.loc[scores.index.repeat(50)]
    assert leaders(copies) == ["a"]
    assert leaders(copies, copies.index) == leaders(scores) == ["a", "b"]
    assert Mean.of(copies["a"], copies.index).low == pytest.approx(Mean.of(scores["a"]).low)


def test_ties_single_problems_and_missing_results_decide_nothing():
    assert leaders(pd.DataFrame({"a": [0.3, 0.3], "b": [0.1 + 0.2] * 2, "c": 0})) == ["b", "a"]
    assert leaders(pd.DataFrame({"a": [0], "b": [1]})) == ["b", "a"]
    assert leaders(pd.DataFrame({"a": [0, 0], "b": [1, None]})) == ["a"]
    assert leaders(pd.DataFrame({"b": [1, None]})) == []


@pytest.mark.parametrize("sizes", [(2, 9), (5, 3), (1, 4), (6, 1)])
def test_a_difference_has_welchs_interval_or_with_one_value_students(sizes):
    first, second = map(np.random.default_rng(0).random, sizes)
    found = difference(first, second)
    test = stats.ttest_ind(first, second, equal_var=1 in sizes)
    assert (found.low, found.high) == pytest.approx(test.confidence_interval())
    assert found.p_value == pytest.approx(test.pvalue)


def test_independent_samples_lead_only_beyond_their_spread():
    samples = {"far": [0.0], "near": [0.8, 1.1, 0.9], "top": [1.0, 1.1, 0.9]}
    assert unpaired_leaders(samples) == ["top", "near"]
    assert unpaired_leaders({"a": [0], "b": [9]}) == ["b", "a"]
    assert unpaired_leaders({"a": [0, 0], "b": [9, 9]}) == ["b"]
