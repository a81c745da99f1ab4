import pandas as pd
import pytest

from bbselect.reports.benchmarking.outlier_section import best_choices


def test_the_best_choice_and_the_loss_of_keeping_the_old_one():
    index = pd.MultiIndex.from_product([[0, 0.4], [1, 2]])
    aocc = pd.DataFrame({"a": [0.9, 0.5, 0.1, 0.1], "b": [0.2, 0.6, 0.3, 0.5]}, index)
    choices = best_choices(aocc)
    assert choices["best overall"].tolist() == ["a", "b"]
    assert choices["functions with a new best"].tolist() == [0, 1]
    assert choices["loss"].tolist() == pytest.approx([0, 0.1])
