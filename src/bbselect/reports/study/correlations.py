"""Figure 6: how strongly single features correlate with performance."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from bbselect.reports.page import Section
from bbselect.reports.study import panels, views
from bbselect.reports.study.paper_figure import PaperFigure
from bbselect.reports.study.shortlist import EVERYONE, Shortlist
from bbselect.reports.style import new_figure, safe_label
from bbselect.reports.wording import counted

_CORRELATIONS = PaperFigure(6, "correlations")


def relate_features_to_performance(
    features: pd.DataFrame, performance: pd.DataFrame, shortlist: Shortlist = EVERYONE
) -> Section:
    scores = {
        dimension: aocc[shortlist.drawn(dimension, aocc.columns)]
        for dimension, aocc in views.aocc_tables(shortlist.renamed(performance))
    }
    measure = views.measure(performance)
    blocks = []
    for dimension, values in views.feature_tables(features):
        # The keys keep a feature apart from an optimizer of the same name.
        both = pd.concat({"feature": values, "optimizer": scores[dimension]}, axis=1)
        matrix = both.corr()
        is_shown = ~np.isin(range(len(matrix)), range(views.MOST_FEATURES_DRAWN, values.shape[1]))
        grey = " A grey cell is undefined, because one of its two variables is constant."
        blocks.append(
            _CORRELATIONS.plot(
                dimension,
                partial(_draw, matrix.iloc[is_shown, is_shown]),
                "Pearson correlations among the selected features and, beyond the black lines, "
                f"the optimizers' {measure}, over {counted(len(both), 'problem')}. For an "
                "optimizer, only the problems that it ran on count."
                f"{grey if matrix.isna().any(axis=None) else ''}"
                f"{views.features_left_out(values.shape[1])}{shortlist.note}",
            )
        )
    return Section("Features and performance", blocks)


def _draw(matrix: pd.DataFrame) -> Figure:
    figure = new_figure(min(6.4, 2.4 + 0.2 * len(matrix)))
    panel = figure.subplots()
    cells = panels.heatmap(panel, matrix.to_numpy(), limit=1)
    labels = [safe_label(name, 36) for _, name in matrix.index]
    panel.set_xticks(range(len(labels)), labels, rotation=90)
    panel.set_yticks(range(len(labels)), labels)
    panel.tick_params(labelsize=min(7, 250 / len(labels)))
    panel.set_aspect("equal")
    border = len(matrix.loc["feature"]) - 0.5
    panel.axhline(border, color="black", linewidth=1)
    panel.axvline(border, color="black", linewidth=1)
    figure.colorbar(cells, label="Pearson correlation", shrink=0.7, aspect=30, pad=0.02)
    return figure
