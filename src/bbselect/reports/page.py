"""The parts of which a report is made. `rendering.py` turns them into a page."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pandas as pd

from bbselect.reports.style import Drawing

UNDEFINED = "undefined"


@dataclass(frozen=True)
class Composite:
    """A cell that shows several numbers, such as "41% (38 to 44)", and keeps their full values.

    The table's CSV has `value` in the cell's own column, and a column for each of the `others`.
    """

    text: str
    value: float | None  # None if the cell has only the others
    others: Mapping[str, float]  # such as {"low": 0.381, "high": 0.442}

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Table:
    """A table on a page. Its index is not shown."""

    rows: pd.DataFrame
    caption: str = ""
    formats: Mapping[str, str] = field(default_factory=dict)  # by column, such as ".1%"
    folded: bool = False  # if so, only its caption shows until the reader opens it
    missing: str = UNDEFINED  # is shown in place of NaN

    @property
    def is_numeric(self) -> list[bool]:
        return [
            pd.api.types.is_numeric_dtype(cells)
            or any(isinstance(cell, Composite) for cell in cells)
            for _, cells in self.rows.items()
        ]

    @property
    def cells(self) -> list[list[str]]:
        formats = [self.formats.get(column) for column in self.rows.columns]
        cell = partial(show, missing=self.missing)
        return [list(map(cell, row, formats)) for row in self.rows.itertuples(index=False)]


@dataclass(frozen=True)
class Plot:
    """A figure's place on a page. `name` is its key among the figures, and names its files."""

    name: str
    caption: str
    draw: Drawing | None = None  # None if the figure is saved in another way


@dataclass(frozen=True)
class Heading:
    """A heading within a section. One with a `label` is in the contents, under that short name.

    The label also names its anchor. A minor heading belongs to the heading before it, and the
    contents list them in one line, such as "2d: f1 f2 f3".
    """

    text: str
    label: str = ""
    minor: bool = False


@dataclass(frozen=True)
class Answer:
    """A reader's question with its answer. `evidence` is the title of a section to link to."""

    question: str
    text: str
    evidence: str = ""


@dataclass(frozen=True)
class Definitions:
    """Terms with their meanings."""

    terms: Mapping[str, str]
    caption: str = ""
    folded: bool = False  # if so, only its caption shows until the reader opens it


@dataclass(frozen=True)
class Explorer:
    """An interactive plot of problems. `planes` has the JSON values that its script draws."""

    planes: Mapping[str, Mapping[str, Any]]  # by the name of the dimension


Block = str | Heading | Answer | Definitions | Table | Plot | Explorer  # a string is a paragraph


@dataclass(frozen=True)
class Section:
    """A part of a page, which is left out if it has no blocks.

    A section that `opens_page` comes before the contents. The `findings` of the others then head
    their own sections. On a page without one, they form a summary at the top.
    """

    title: str
    blocks: Sequence[Block] = ()
    findings: Sequence[str] = ()
    opens_page: bool = False


def show(value: Any, spec: str | None = None, missing: str = UNDEFINED) -> str:
    """Format a value for a table or a sentence."""
    if pd.isna(value) is True:
        return missing
    if spec is None:
        spec = ".4g" if isinstance(value, float) else ""
    return format(value, spec)


def decimal_table(rows: pd.DataFrame, caption: str) -> Table:
    """Return a table that shows every column of floats with three decimals."""
    return Table(rows, caption, dict.fromkeys(rows.select_dtypes(float), ".3f"))


def drawings(sections: Iterable[Section]) -> dict[str, Drawing]:
    """Collect the figures of these sections by name, for the catalog to draw and save."""
    blocks = (block for section in sections for block in section.blocks)
    return {block.name: block.draw for block in blocks if isinstance(block, Plot) and block.draw}


def draw_figures(*sections: Section) -> dict[str, Drawing]:
    """The same as `drawings`, for a node that takes each section as an input of its own."""
    return drawings(sections)


def settings_section(settings: Mapping[str, Any], versions: Mapping[str, str]) -> Section:
    """List nested settings under their dotted names, and the versions of the packages."""
    flat = pd.json_normalize(dict(settings), sep=".").to_dict("records")[0] if settings else {}
    values = [(name, _setting(value)) for name, value in flat.items()]
    packages = pd.DataFrame(list(versions.items()), columns=["package", "version"])
    return Section(
        "Settings and versions",
        [
            "These are the settings and versions at the time when this page was written.",
            Table(pd.DataFrame(values, columns=["setting", "value"]), "Settings", folded=True),
            Table(packages, "Versions", folded=True),
        ],
    )


def _setting(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    return "null" if value is None else str(value)
