"""Write a report as one self-contained HTML file, in which all text is escaped.

The files behind its links are part of it too, so they still work when the page is mailed alone.
Its content security policy allows no request, and no script but its own.
"""

import base64
import gzip
import hashlib
import html
import json
from collections.abc import Callable, Iterable
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from bbselect.formats.file_names import file_stem
from bbselect.reports.outline import outline, unique_slug
from bbselect.reports.page import Explorer, Section, drawings
from bbselect.reports.style import Figures, render
from bbselect.reports.table_files import as_csv, as_latex


def render_page(
    title: str, sections: Iterable[Section], figures: Figures | None = None, lead: str = ""
) -> str:
    """Return the page's HTML. Without the files of its `figures`, it draws them."""
    shown = [section for section in sections if section.blocks]
    if figures is None:
        figures = {name: render(draw) for name, draw in drawings(shown).items()}
    has_explorer = any(isinstance(block, Explorer) for part in shown for block in part.blocks)
    environment = Environment(
        loader=PackageLoader("bbselect.reports", "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        kind=lambda block: type(block).__name__,
        base64=lambda content: base64.b64encode(content).decode(),
        sha256=lambda script: hashlib.sha256(script.encode()).digest(),
        packed=_packed,
        file_stem=file_stem,
        table_stem=_table_namer(),
        csv=as_csv,
        latex=as_latex,
    )
    return environment.get_template("page.html.jinja").render(
        title=title,
        lead=lead,
        openings=[section for section in shown if section.opens_page],
        chapters=outline(section for section in shown if not section.opens_page),
        figures=figures,
        page_script=_script("page.js"),
        explorer_scripts=_explorer_scripts() if has_explorer else [],
    )


def notebook_frame(page: str) -> str:
    """Wrap a page for `_repr_html_`, so that its styles and scripts stay out of the notebook."""
    # Without this base, a link to an anchor would load the notebook's own address in the frame.
    framed = page.replace("<head>", '<head><base href="about:srcdoc">', 1)
    style = "width: 100%; height: 40rem; border: 1px solid #d8d8d8; resize: vertical"
    return f'<iframe title="Report" style="{style}" srcdoc="{html.escape(framed)}"></iframe>'


def _script(name: str) -> str:
    return (files("bbselect.reports") / "templates" / name).read_text(encoding="utf-8")


def _explorer_scripts() -> list[str]:
    from bokeh.resources import Resources  # only now, since most pages can do without it

    bokeh = Resources(mode="inline", components=["bokeh", "bokeh-api"], log_level="warn")
    return [*bokeh.js_raw, _script("explorer.js")]


def _packed(values: object) -> bytes:
    """Return compressed JSON, without a date so that a rerun gives the same bytes."""
    text = json.dumps(values, separators=(",", ":"), allow_nan=False)
    return gzip.compress(text.encode(), compresslevel=6, mtime=0)


def _table_namer() -> Callable[[str], str]:
    """Return a function that names each table's files after the start of its caption."""
    taken: set[str] = set()
    return lambda caption: file_stem(unique_slug(" ".join(caption.split()[:7]) or "table", taken))
