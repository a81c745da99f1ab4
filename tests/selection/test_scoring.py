import numpy as np
import pandas as pd
import pytest

from bbselect.selection.scoring import Score, single_best

AOCC = pd.DataFrame({"steady": [0.5, 0.5, 0.5, 0.5], "erratic": [0.9, 0.7, 0.1, 0.1]})
CHOICES = ["erratic", "steady", "steady", "erratic"]  # gains 0.4, 0, 0 and -0.4 of 0.6 in all


def test_the_gap_closed_on_all_and_on_some_problems():
    score = Score.of(AOCC, CHOICES, "steady")
    assert score.gap_closed() == pytest.approx(0)
    assert score.on(np.array([True, True, True, False])).gap_closed() == pytest.approx(0.4 / 0.6)
    assert np.isnan(score.on(np.array([False, False, True, True])).gap_closed())
    assert np.isnan(score.on(np.zeros(4, bool)).gap_closed())


def test_the_lead_over_the_sbs_is_the_gap_closed_of_all_training_sets():
    score = Score.of(AOCC, [CHOICES, AOCC.idxmax(axis=1)], "steady")
    lead, low, high = score.lead(groups=np.arange(4))
    assert low < lead == pytest.approx(score.gap_closed()) == pytest.approx(0.5)
    assert lead < high
    assert score.lead(np.arange(4), over=score.selector) == (0, 0, 0)


def test_a_charged_sample_costs_only_the_selector():
    score = Score.of(AOCC, CHOICES, "steady").charged(np.ones(4), share=0.2)
    assert score.selector == pytest.approx([0.7, 0.3, 0.3, 0])
    assert score.sbs.tolist() == [0.5] * 4


def test_the_single_best_solver_is_judged_on_the_problems_that_it_ran_on():
    assert single_best(np.array([[0.5, 0.6], [0.5, np.nan]])) == 1
