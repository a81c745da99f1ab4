"""Number and name the study's figures as the paper does."""

from dataclasses import dataclass

from bbselect.reports.page import Plot
from bbselect.reports.study.views import name_suffix
from bbselect.reports.style import Drawing
from bbselect.reports.wording import dimension_suffix


@dataclass(frozen=True)
class PaperFigure:
    """A figure that has its number from Dietrich, Vermetten, Doerr and Kerschke (GECCO 2024)."""

    number: int
    subject: str

    def plot(self, dimension: int, draw: Drawing, caption: str) -> Plot:
        """Return the figure for one dimension, with its number before the caption."""
        name = f"fig{self.number}_{self.subject}{name_suffix(dimension)}"
        return Plot(name, f"Figure {self.number}{dimension_suffix(dimension)}. {caption}", draw)

    def omitted(self, dimension: int, reason: str) -> str:
        """Return the sentence that stands in for a figure that cannot be drawn."""
        return f"Figure {self.number}{dimension_suffix(dimension)} is not drawn: {reason}."
