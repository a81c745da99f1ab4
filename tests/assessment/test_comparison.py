import numpy as np
import pandas as pd
import pytest
from numpy import inf
from scipy.stats import mannwhitneyu

from bbselect.assessment.comparison import ALL_FUNCTIONS, Comparison
from bbselect.assessment.runtimes import Trials
from bbselect.assessment.significance import rank_sum_p_value
from bbselect.errors import InputError
from tests.assessment.made_up_runs import runs_that_hit

FAST, SLOW = np.arange(10, 25), np.arange(20, 35)


def p_value(first, second):
    return rank_sum_p_value(Trials.of(first), Trials.of(second), target=50)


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
    ends = {g: by_name["a"]["reached"].iloc[-1] for g, by_name in comparison.group_ecdfs.items()}
    assert ends == {ALL_FUNCTIONS: 0.5, "separable": 1, "multimodal, global structure": 0}
    assert comparison.left_out == ["f2 Ellipsoid"]


def test_dimensions_are_never_pooled():
    with pytest.raises(InputError, match="never aggregated over dimension"):
        Comparison(runs_that_hit([1, 2], dimension=[2, 3]))
