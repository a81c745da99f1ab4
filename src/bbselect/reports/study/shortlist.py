"""Decide which optimizers the figures show when there are many, and under which names."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

import pandas as pd

from bbselect.optimizers.registry import PORTFOLIO
from bbselect.selection.portfolios.tables import FEW_OPTIMIZERS, USUAL_SIZE

_LONGEST_NAME = 22  # that a figure shows in full


@dataclass(frozen=True)
class Shortlist:
    """The default shows every optimizer under its own name.

    Attributes:
        short_names: What the report calls the settings whose names are too long for a figure.
        shown: The optimizers to draw in each dimension. It is empty if all are drawn.
        singles: The user's optimizers that get a section when there are many: those of no grid.
    """

    short_names: Mapping[str, str] = field(default_factory=dict)
    shown: Mapping[int, Collection[str]] = field(default_factory=dict)
    singles: Collection[str] = ()

    def name(self, algorithm: str) -> str:
        return self.short_names.get(algorithm, algorithm)

    def renamed(self, table: pd.DataFrame) -> pd.DataFrame:
        """Return a table with the short names in its column `algorithm`."""
        if not self.short_names or table.empty:
            return table
        return table.assign(algorithm=table["algorithm"].map(self.name))

    def drawn(self, dimension: int, names: Collection[str]) -> list[str]:
        """Return those of these short names that a figure of this dimension shows."""
        return [name for name in names if not self.shown or name in self.shown[dimension]]

    def has_section(self, name: str) -> bool:
        return not self.shown or name in self.singles

    @property
    def naming(self) -> list[str]:
        """The sentence that explains the short names, if there are any."""
        return [
            f"A setting with a long name is called by its optimizer and its rank among all, as in "
            f"{example}. The table of all optimizers has the full names."
            for example in list(self.short_names.values())[:1]
        ]

    @property
    def note(self) -> str:
        """A sentence for the caption of a figure that leaves optimizers out, and else nothing."""
        if not self.shown:
            return ""
        return (
            " Of the many optimizers, only a few leading ones are shown, with the portfolio of "
            f"{USUAL_SIZE} that the search finds."
        )


EVERYONE = Shortlist()


def make_shortlist(
    performance: pd.DataFrame, members: pd.DataFrame, settings: pd.DataFrame
) -> Shortlist:
    """Shorten long names to a family and a rank by mean score, such as `modde #17`.

    Among many optimizers, a dimension shows its single best solver, the portfolio found for the
    usual size, and the two with the highest means that are not part of a grid.
    """
    families = dict(zip(settings["algorithm"], settings["family"], strict=True))
    ranking = _ranking(performance)
    short_names = {
        name: f"{families[name]} #{rank}"
        for rank, name in enumerate(ranking, 1)
        if name in families and len(name) > _LONGEST_NAME
    }
    if len(ranking) <= FEW_OPTIMIZERS:
        return Shortlist(short_names)
    shown = {}
    for dimension, rows in performance.groupby("dimension"):
        order = _ranking(rows)
        chosen = members[(members["dimension"] == dimension) & (members["size"] == USUAL_SIZE)]
        plain = [name for name in order if name in PORTFOLIO or name not in families]
        names = dict.fromkeys([order[0], *chosen["algorithm"], *plain[:2]])
        shown[dimension] = [short_names.get(name, name) for name in names]
    singles = [name for name in ranking if name not in PORTFOLIO and name not in families]
    return Shortlist(short_names, shown, singles[:FEW_OPTIMIZERS])


def _ranking(performance: pd.DataFrame) -> list[str]:
    """Sort the optimizers by mean score. Those that ran on fewer problems come last."""
    results = performance.groupby("algorithm")["aocc"].agg(["count", "mean"])
    return list(results.sort_values(["count", "mean"], ascending=False, kind="stable").index)
