from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy import inf

from bbselect.assessment.suite_descriptions import describe
from bbselect.reports.benchmarking.budget_plots import convergence_figure, final_precision_figure
from bbselect.reports.benchmarking.rank_plot import cliques
from bbselect.reports.runtime_plots import line_styles

LOOK = line_styles("a"), describe("bbob")


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.integers(1, 30), min_size=2, max_size=9).map(sorted), st.integers(0, 12))
def test_a_bar_joins_two_ranks_only_if_they_lie_within_the_difference(ranks, difference):
    bars = cliques(ranks, difference)
    for low, high in combinations(ranks, 2):
        assert any(a <= low and high <= b for a, b in bars) == (high - low <= difference)
    assert not any(
        (a <= c and d <= b) or (c <= a and b <= d) for (a, b), (c, d) in combinations(bars, 2)
    )


def test_the_median_graph_is_drawn_along_the_top_while_it_is_unknown():
    logs = np.array([[inf, 0, -2], [inf, 1, -8], [1, 1, 0]])
    (panel,) = convergence_figure({"f": {"a": logs}}, np.array([1, 10, 100]), *LOOK).axes
    assert panel.lines[0].get_ydata() == pytest.approx([2.2, 1, -2])


def test_final_values_far_above_the_targets_get_a_scale_of_their_own():
    (panel,) = final_precision_figure({"f": {"a": np.array([6.2, 7.5, 6.9])}}, *LOOK).axes
    assert panel.lines[0].get_ydata() == pytest.approx([6.2, 6.9, 7.5])
    assert panel.get_ylim() == pytest.approx((6, 8), abs=0.1)
