import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bbselect.running.recorders import no_progress, record_all
from bbselect.running.targets import TARGETS

precisions = st.one_of(
    st.floats(-12, 6).map(lambda e: 10.0**e), st.sampled_from([0.0, np.nan, np.inf, 1e-8, 100.0])
)


@given(st.lists(precisions, min_size=1, max_size=40))
def test_measures_equal_their_definitions_on_the_whole_trajectory(values):
    progress = no_progress(1, len(values))
    record_all(progress, 0, np.array(values))

    best = np.minimum.accumulate(np.where(np.isnan(values), np.inf, values))
    aocc = np.mean(1 - (np.log10(np.clip(best, 1e-8, 1e2)) + 8) / 10)
    hits = [np.argmax(best <= target) + 1 if best[-1] <= target else np.inf for target in TARGETS]
    assert progress.aocc[0] == pytest.approx(aocc, abs=1e-12)
    assert progress.hitting_times[0].tolist() == hits
    assert progress.evaluations[0] == min(hits[-1], len(values))


def test_evaluations_beyond_the_budget_do_not_count():
    progress = no_progress(1, 2)
    record_all(progress, 0, np.array([100.0, 1.0, 1e-9]))
    assert (progress.evaluations[0], progress.precision[0]) == (2, 1.0)
    assert progress.aocc[0] == pytest.approx(0.1)
