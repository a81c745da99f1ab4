"""Build a report as one self-contained HTML file, in which all text is escaped."""

import base64
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from bbselect.reports.style import Drawing

UNDEFINED = "undefined"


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
        return [pd.api.types.is_numeric_dtype(kind) for kind in self.rows.dtypes]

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
    text: str


Block = str | Heading | Table | Plot  # a string is a paragraph


@dataclass(frozen=True)
class Section:
    """A part of a page, which is left out if it has no blocks.

    Its `findings` are sentences for the summary at the top of the page.
    """

    title: str
    blocks: Sequence[Block] = ()
    findings: Sequence[str] = ()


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


def render_page(
    title: str,
    sections: Iterable[Section],
    figures: Mapping[str, bytes] | None = None,
    lead: str = "",
) -> str:
    """Return the page's HTML. `figures` holds the PNG of each `Plot`, by its name."""
    environment = Environment(
        loader=PackageLoader("bbselect.reports", "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["kind"] = lambda block: type(block).__name__
    environment.filters["base64"] = lambda png: base64.b64encode(png).decode()
    return environment.get_template("page.html.jinja").render(
        title=title,
        lead=lead,
        sections=[section for section in sections if section.blocks],
        figures=figures or {},
    )


def _setting(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    return "null" if value is None else str(value)
