import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bbselect.optimizers.registry import built_in
from bbselect.running.driver import run
from bbselect.running.recorders import BestPoint, History, hitting_times_of
from bbselect.running.targets import TARGETS
from tests.driving import Watched

precisions = st.one_of(
    st.floats(-12, 6).map(lambda e: 10.0**e), st.sampled_from([0.0, np.nan, np.inf, 1e-8, 100.0])
)


@given(st.lists(precisions, min_size=1, max_size=40))
def test_measures_equal_their_definitions_on_the_whole_trajectory(values):
    progress = hitting_times_of(np.array([values]))

    best = np.minimum.accumulate(np.where(np.isnan(values), np.inf, values))
    aocc = np.mean(1 - (np.log10(np.clip(best, 1e-8, 1e2)) + 8) / 10)
    hits = [np.argmax(best <= target) + 1 if best[-1] <= target else np.inf for target in TARGETS]
    assert progress.aocc[0] == pytest.approx(aocc, abs=1e-12)
    assert progress.times[0].tolist() == hits


@pytest.mark.parametrize("name", ["modcma", "ConfiguredPSO", "BFGS"])
def test_the_history_is_what_the_function_saw_even_past_the_size_of_the_log(name):
    problem = Watched(lambda x: np.cos(3 * x).sum() + x @ x / 9, 2)
    history, best = History(every_evaluation=True, points=True), BestPoint(1, 2)
    assert run(problem, built_in(name).load(), 6000, [1], [history, best]) == [6000]
    seen = history.evaluations
    np.testing.assert_array_equal(seen.points, problem.points)
    assert seen.numbers.tolist() == list(range(1, 6001))
    assert best.values[0] == seen.values.min() < 0  # no target stops the driver unless it is given
    np.testing.assert_array_equal(best.points[0], seen.points[seen.values.argmin()])
