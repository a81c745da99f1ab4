import numpy as np
import pytest
from numpy import inf

from bbselect.assessment.runtimes import Trials
from bbselect.assessment.speedups import Speedup, ert_ratio


def trials(*times, evaluations=100):
    times = np.array(times, float)
    return Trials(times, np.full(len(times), evaluations), np.array([len(times)]))


def test_each_function_weighs_the_same_and_only_shared_targets_count():
    first = [trials([1, 5, 10], [1, 5, inf]), trials([2, 9, inf], [2, 9, inf])]
    second = [trials([1, 10, 55], [1, 10, 55]), trials([32, inf, inf], [32, inf, inf])]
    # The ratios are 2 and 1/2 on one function, and 16 on the other.
    result = Speedup.of(first, second, over_functions=False)
    assert result.speedup == pytest.approx(4)
    assert result[3:] == pytest.approx((4 / 6, 1 / 6, 0))
    erts = (np.concatenate([it.expected_runtimes() for it in side]) for side in (second, first))
    assert ert_ratio(*erts) == pytest.approx(4)
    swapped = Speedup.of(second, first, over_functions=False)
    assert swapped[:3] == pytest.approx(1 / np.array(result)[[0, 2, 1]])


def test_optimizers_may_have_different_numbers_of_runs():
    few, many = [trials([10], [10])], [trials([20], [40], [30])]
    result = Speedup.of(few, many, over_functions=False)
    assert result.speedup == pytest.approx(3)
    assert result.speedup_low < 3 < result.speedup_high


def test_without_a_shared_target_there_is_no_ratio():
    assert np.isnan(Speedup.of([trials([3], [4])], [trials([inf], [inf])], False)[:3]).all()


def memoryless(random, mean, runs=15, budget=3000):
    """Runtimes with this distribution have the ERT `mean` at any budget."""
    times = random.geometric(1 / mean, (runs, 1)).astype(float)
    return trials(*np.where(times > budget, inf, times), evaluations=budget)


@pytest.mark.parametrize(
    ("functions", "mean", "spread"),
    [(1, 100, 0), (3, 2000, 0), (12, 500, 0.6)],
    ids=["all runs succeed", "most of the rival's fail", "the ratio varies by function"],
)
def test_the_interval_covers_the_true_ratio(functions, mean, spread):
    random, covered = np.random.default_rng(0), []
    for _ in range(400):
        ratios = 3 * random.lognormal(0, spread, functions)
        first = [memoryless(random, mean) for _ in ratios]
        second = [memoryless(random, mean * ratio) for ratio in ratios]
        result = Speedup.of(first, second, over_functions=bool(spread))
        covered.append(result.speedup_low < 3 < result.speedup_high)
    assert np.mean(covered) == pytest.approx(0.95, abs=0.03)
