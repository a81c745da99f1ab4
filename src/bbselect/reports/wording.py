"""How the report names its figures and puts numbers into sentences."""

from collections.abc import Iterable
from dataclasses import dataclass

from bbselect.problems.table import NO_DIMENSION
from bbselect.reports.page import Plot, show
from bbselect.reports.style import Drawing

PERCENT = "z.1%"
AOCC = "z.3f"


@dataclass(frozen=True)
class PaperFigure:
    """A figure that has its number from Dietrich, Vermetten, Doerr and Kerschke (GECCO 2024)."""

    number: int
    subject: str

    def plot(self, dimension: int, draw: Drawing, caption: str) -> Plot:
        suffix = "" if dimension == NO_DIMENSION else f"_{dimension}d"
        name = f"fig{self.number}_{self.subject}{suffix}"
        return Plot(name, f"Figure {self.number}{aside(dimension)}. {caption}", draw)

    def omitted(self, dimension: int, reason: str) -> str:
        return f"Figure {self.number}{aside(dimension)} is not drawn: {reason}."


def space(dimension: int) -> str:
    """What follows "in"."""
    return "the given tables" if dimension == NO_DIMENSION else f"{dimension}d"


def aside(dimension: int) -> str:
    """What follows the number of a figure or table."""
    return "" if dimension == NO_DIMENSION else f" ({dimension}d)"


def percent(share: float) -> str:
    return show(share, PERCENT)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def joined(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def spelt(label: str) -> str:
    """A kind of problem or a way to choose instances, as it is written in prose."""
    return "BBOB" if label == "bbob" else label
