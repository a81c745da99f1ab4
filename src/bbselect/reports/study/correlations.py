"""Figure 6: how far single features go with performance."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from bbselect.reports.page import Section
from bbselect.reports.study import panels, views
from bbselect.reports.style import new_figure, plain
from bbselect.reports.wording import PaperFigure, counted, space

_CORRELATIONS = PaperFigure(6, "correlations")


def relate_features_to_performance(features: pd.DataFrame, performance: pd.DataFrame) -> Section:
    scores = dict(views.aocc_tables(performance))
    measure = views.measure(performance)
    blocks, findings = [], []
    for dimension, values in views.feature_tables(features):
        # Keyed, since a feature may have a solver's name.
        both = pd.concat({"feature": values, "solver": scores[dimension]}, axis=1)
        matrix = both.corr()
        is_shown = ~np.isin(range(len(matrix)), range(views.MOST_FEATURES_DRAWN, values.shape[1]))
        grey = " Grey: undefined, as one of the two is constant."
        blocks.append(
            _CORRELATIONS.plot(
                dimension,
                partial(_draw, matrix.iloc[is_shown, is_shown]),
                "Pearson correlations among the selected features and, beyond the black lines, "
                f"the solvers' {measure}, over {counted(len(both), 'problem')} or those that a "
                f"solver ran on.{grey if matrix.isna().any(axis=None) else ''}"
                f"{views.features_left_out(values.shape[1])}",
            )
        )
        # A solver that ran on a handful of problems would correlate strongly by chance.
        complete = scores[dimension].dropna(axis=1).columns
        findings += _finding(dimension, matrix.loc["feature", "solver"][complete], measure)
    return Section("Features and performance", blocks, findings)


def _finding(dimension: int, correlations: pd.DataFrame, measure: str) -> list[str]:
    pairs = correlations.stack().dropna()
    if pairs.empty:
        return []
    feature, solver = pairs.abs().idxmax()
    strongest = pairs[feature, solver]
    return [
        f"In {space(dimension)} the closest linear link of a feature with a solver's {measure} "
        f"is that of {feature} with {solver}: r = {strongest:.2f}, "
        f"or {strongest**2:.0%} of the variance."
    ]


def _draw(matrix: pd.DataFrame) -> Figure:
    figure = new_figure(min(6.4, 2.4 + 0.2 * len(matrix)))
    panel = figure.subplots()
    cells = panels.heatmap(panel, matrix.to_numpy(), limit=1)
    labels = [plain(name, 36) for _, name in matrix.index]
    panel.set_xticks(range(len(labels)), labels, rotation=90)
    panel.set_yticks(range(len(labels)), labels)
    panel.tick_params(labelsize=min(7, 250 / len(labels)))
    panel.set_aspect("equal")
    border = len(matrix.loc["feature"]) - 0.5
    panel.axhline(border, color="black", linewidth=1)
    panel.axvline(border, color="black", linewidth=1)
    figure.colorbar(cells, label="Pearson correlation", shrink=0.7, aspect=30, pad=0.02)
    return figure
