"""Write a report as one self-contained HTML file, in which all text is escaped."""

import base64
import html
from collections.abc import Iterable

from jinja2 import Environment, PackageLoader, StrictUndefined

from bbselect.reports.outline import outline
from bbselect.reports.page import Section, drawings
from bbselect.reports.style import Figures, render


def render_page(
    title: str, sections: Iterable[Section], figures: Figures | None = None, lead: str = ""
) -> str:
    """Return the page's HTML. Without the files of its `figures`, it draws them."""
    shown = [section for section in sections if section.blocks]
    if figures is None:
        figures = {name: render(draw) for name, draw in drawings(shown).items()}
    environment = Environment(
        loader=PackageLoader("bbselect.reports", "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["kind"] = lambda block: type(block).__name__
    environment.filters["base64"] = lambda content: base64.b64encode(content).decode()
    return environment.get_template("page.html.jinja").render(
        title=title,
        lead=lead,
        openings=[section for section in shown if section.opens_page],
        chapters=outline(section for section in shown if not section.opens_page),
        figures=figures,
    )


def notebook_frame(page: str) -> str:
    """Wrap a page for `_repr_html_`, so that its styles and scripts stay out of the notebook."""
    # Without this base, a link to an anchor would load the notebook's own address in the frame.
    framed = page.replace("<head>", '<head><base href="about:srcdoc">', 1)
    style = "width: 100%; height: 40rem; border: 1px solid #d8d8d8; resize: vertical"
    return f'<iframe title="Report" style="{style}" srcdoc="{html.escape(framed)}"></iframe>'
