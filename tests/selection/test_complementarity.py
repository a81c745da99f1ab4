import numpy as np
import pandas as pd
import pytest

from bbselect.selection.complementarity import portfolio_gaps


def test_gaps_of_a_table_worked_out_on_paper():
    aocc = pd.DataFrame({"a": [0.9, 0.1], "b": [0.2, 0.7], "c": [0.3, 0.3], "d": [0.8, 0.8]})
    gaps = portfolio_gaps(aocc.assign(partial=[1.0, np.nan])).set_index("portfolio")
    assert len(gaps) == 5
    assert gaps.loc["a + b + c"].tolist() == pytest.approx([3, "a", 0.5, 0.8, 0.3])
    assert gaps.loc["a + b + c + d"].tolist() == pytest.approx([4, "d", 0.8, 0.85, 0.05])


def test_many_algorithms_keep_the_smallest_and_largest_portfolios():
    aocc = pd.DataFrame(np.random.default_rng(0).random((3, 30))).rename(columns=str)
    assert set(portfolio_gaps(aocc)["size"]) == {3, 27, 28, 29, 30}
