import numpy as np
import pandas as pd
import pytest
from numpy import inf

from bbselect.optimizers.registry import CLASSICS, PORTFOLIO
from bbselect.reports.runtime_plots import ert_figure, line_styles, scaling_figure

ERT = np.where(np.arange(51) < 40, 200.0, inf)


@pytest.mark.parametrize(
    ("figure", "points", "unreached"),
    [
        (lambda: ert_figure({"f": {"a": ERT}}, 2), 51, 11),
        (lambda: ert_figure({"f": {"a": np.full(51, inf)}}, 2), 51, 51),
        (lambda: scaling_figure({"f": {"a": pd.Series({2: 50, 5: inf, 10: 900})}}), 3, 1),
    ],
)
def test_an_unreached_target_is_drawn_at_never(figure, points, unreached):
    (panel,) = figure().axes
    heights = np.concatenate([line.get_ydata() for line in panel.lines])
    assert panel.get_yticklabels()[-1].get_text() == "never"
    assert np.isfinite(heights).sum() == points
    assert np.isclose(heights, panel.get_yticks()[-1]).sum() == unreached


def test_no_two_algorithms_share_a_colour():
    assert len({look["color"] for look in line_styles([*PORTFOLIO, *CLASSICS]).values()}) == 14
