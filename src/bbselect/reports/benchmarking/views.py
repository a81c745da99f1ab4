"""What the sections share: titles, line styles, and the curves of a comparison."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from bbselect.arrays import Floats
from bbselect.assessment.comparison import Comparison
from bbselect.assessment.suite_results import SuiteResults
from bbselect.reports.page import Plot
from bbselect.reports.runtime_plots import Styles, line_styles, reference_styles

_PANELS_PER_FIGURE = 32


def dimension_title(suite: SuiteResults, comparison: Comparison) -> str:
    """Title the section of a comparison. It names the outlier level, unless that is 0."""
    title = f"{suite.name} in {comparison.dimension}d"
    levels = comparison.runs["outlier_level"]
    if not (levels > 0).any():
        return title
    return f"{title}, {'our runs ' if levels.hasnans else ''}at outlier level {levels.max():g}"


def styles_of(suite: SuiteResults, *comparisons: Comparison, references: bool = False) -> Styles:
    """Return the styles of what a figure shows. An optimizer has the same in every figure."""
    ran = {name for it in comparisons for name in it.algorithms}
    styles = {name: look for name, look in line_styles(suite.shown).items() if name in ran}
    bests = dict.fromkeys(name for it in comparisons for name in it.references)
    return styles | reference_styles(bests if references else ())


def shortlist_note(suite: SuiteResults) -> str:
    """Return a sentence to append to a caption, unless all optimizers are shown."""
    count = suite.runs["algorithm"].nunique()
    note = f" Only {len(suite.shown)} of the {count:,} optimizers are shown."
    return note if count > len(suite.shown) else ""


def ecdfs(
    suite: SuiteResults, comparison: Comparison, titles: Sequence[str]
) -> dict[str, pd.DataFrame]:
    """Return the runtime distributions over these functions, by optimizer or virtual best."""
    names = [*suite.shown_in(comparison), *comparison.references]
    return {name: comparison.ecdf(titles, name) for name in names}


def final_precisions(suite: SuiteResults, comparison: Comparison, title: str) -> dict[str, Floats]:
    """Return the log10 of each run's precision at the budget on one function, by optimizer."""
    place = list(comparison.functions.values()).index(title)
    by_name = dict(zip(comparison.algorithms, comparison.final_precisions[place], strict=True))
    shown = {name: by_name[name] for name in suite.shown_in(comparison)}
    return {name: np.log10(values[~np.isnan(values)]) for name, values in shown.items()}


def panel_plots(
    name: str,
    caption: str,
    titles: Sequence[str],
    panel: Callable[[str], Mapping[str, Any]],
    draw: Callable[[dict[str, Any]], Figure],
) -> Iterator[Plot]:
    """Spread panels over as many figures as they need. Each is computed only when it is drawn."""

    def figure(part: Sequence[str]) -> Figure:
        return draw({title: panel(title) for title in part})

    for number, first in enumerate(range(0, len(titles), _PANELS_PER_FIGURE), 1):
        part = titles[first : first + _PANELS_PER_FIGURE]
        yield Plot(f"{name}_{number}" if first else name, caption, partial(figure, part))
