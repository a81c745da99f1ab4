import numpy as np
import pandas as pd
import pytest

from bbselect.assessment.comparison import Comparison
from bbselect.reports.benchmarking.outlier_section import best_choices
from tests.assessment.made_up_runs import runs_that_hit


def at_level(**aoccs):
    noise = np.linspace(-0.02, 0.02, 5)
    return Comparison(
        pd.concat(
            runs_that_hit([4] * 5, algorithm=name, function=function, aocc=aocc + noise)
            for name, by_function in aoccs.items()
            for function, aocc in enumerate(by_function, 1)
        )
    )


def test_the_best_choice_and_the_loss_of_keeping_the_old_one():
    levels = {0: at_level(a=[0.9, 0.5], b=[0.2, 0.6]), 0.4: at_level(a=[0.1, 0.1], b=[0.3, 0.5])}
    choices = best_choices(levels)
    assert choices["best overall"].tolist() == ["a", "b"]
    assert choices["outdated choices"].tolist() == [0, 1]
    assert choices["loss"].tolist() == pytest.approx([0, 0.1])


def test_a_lead_within_chance_names_no_best_and_outdates_no_choice():
    levels = {0: at_level(a=[0.5], b=[0.5], c=[0.1]), 0.4: at_level(a=[0.3], b=[0.301], c=[0.1])}
    choices = best_choices(levels)
    assert choices["best overall"].tolist() == [
        "undecided between a and b",
        "undecided between b and a",
    ]
    assert choices["outdated choices"].tolist() == [0, 0]
