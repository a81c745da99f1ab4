import re

import numpy as np
import pandas as pd

from bbselect.reports.page import (
    Answer,
    Definitions,
    Heading,
    Plot,
    Section,
    Table,
    settings_section,
)
from bbselect.reports.rendering import render_page
from bbselect.reports.style import Png
from tests.pages import BLANK_FIGURE


def test_text_stays_text_wherever_it_is_put():
    name = '"><script>{{ 1 + 1 }}'
    rows = pd.DataFrame({name: [name]})
    blocks = [
        name,
        Heading(name),
        Table(rows, name),
        Table(rows, name, folded=True),
        Plot(name, name),
    ]
    page = render_page(name, [Section(name, blocks, [name])], {name: BLANK_FIGURE}, lead=name)
    assert '"><script' not in page
    assert page.count("&#34;&gt;&lt;script&gt;{{ 1 + 1 }}") == 17


def test_a_page_leads_with_findings_and_links_only_to_itself():
    sections = [Section("Empty"), Section("Full", [Plot("a", "Caption")], ["A finding"])]
    page = render_page("Title", sections, {"a": Png(b"png", b"pdf")})
    assert page.index("A finding") < page.index("Contents") < page.index("Caption")
    assert "Empty" not in page
    assert 'id="full"' in page
    links = set(re.findall(r'(?:href|src)="(.*?)"', page))
    files = {"data:image/png;base64,cG5n", "data:application/pdf;base64,cGRm"}
    assert links == {"data:,", "#full", *files}


def test_a_missing_number_is_called_undefined():
    rows = pd.DataFrame({"count": [1200, 3], "share": [0.256, np.nan]})
    cells = Table(rows, formats={"share": ".0%"}).cells
    assert cells == [["1200", "26%"], ["3", "undefined"]]


def test_settings_have_dotted_names_and_versions_are_the_given_ones():
    section = settings_section({"a": {"b": [2, 5], "c": None}}, {"numpy": "0.1"})
    *_, settings, versions = section.blocks
    assert settings.cells == [["a.b", "2, 5"], ["a.c", "null"]]
    assert versions.cells == [["numpy", "0.1"]]


def test_an_opening_section_replaces_the_summary_and_links_to_its_evidence():
    opening = [Answer("Which?", "This one.", evidence="The runs"), Definitions({"ERT": "A time"})]
    sections = [
        Section("The runs", ["Text"], ["A finding"]),
        Section("Answers", opening, opens_page=True),
    ]
    page = render_page("Title", sections)
    order = ["Which?", '"#the-runs">Details', "<dt>ERT", ">Contents", "1. The runs", "A finding"]
    assert sorted(order, key=page.index) == order


def test_labelled_headings_are_in_the_contents_under_anchors_of_their_own():
    functions = [Heading("Sphere", "f1", minor=True), Heading("Again", "f1", minor=True)]
    blocks = [Heading("In 2d", "2d"), *functions, Heading("Unlisted"), functions[0]]
    page = render_page("Title", [Section("By function", blocks)])
    anchors = [f"by-function{end}" for end in ("", "-2d", "-2d-f1", "-2d-f1-2", "-f1")]
    assert re.findall('id="(by-.*?)"', page) == anchors
    assert sorted(re.findall('href="#(by-.*?)"', page)) == sorted(anchors)
