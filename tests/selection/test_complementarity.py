import numpy as np
import pandas as pd
import pytest

from bbselect.optimizers.registry import PORTFOLIO
from bbselect.selection.complementarity import portfolio_gaps


def test_gaps_of_a_table_worked_out_on_paper():
    aocc = pd.DataFrame({"a": [0.9, 0.1], "b": [0.2, 0.7], "c": [0.3, 0.3], "d": [0.8, 0.8]})
    gaps = portfolio_gaps(aocc.assign(partial=[1.0, np.nan])).set_index("portfolio")
    assert len(gaps) == 5
    assert gaps.loc["a + b + c"].tolist() == pytest.approx([3, "a", 0.5, 0.8, 0.3])
    assert gaps.loc["a + b + c + d"].tolist() == pytest.approx([4, "d", 0.8, 0.85, 0.05])


def test_among_many_optimizers_only_the_papers_are_enumerated():
    names = [*PORTFOLIO, *map(str, range(1000))]
    aocc = pd.DataFrame(np.random.default_rng(0).random((3, len(names))), columns=names)
    pd.testing.assert_frame_equal(portfolio_gaps(aocc), portfolio_gaps(aocc[list(PORTFOLIO)]))
    assert portfolio_gaps(aocc.drop(columns=list(PORTFOLIO))).empty
