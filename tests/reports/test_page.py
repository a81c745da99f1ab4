import re

import numpy as np
import pandas as pd

from bbselect.reports.page import Heading, Plot, Section, Table, render_page, settings_section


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
    page = render_page(name, [Section(name, blocks, [name])], {name: b"png"}, lead=name)
    assert "<script" not in page
    assert page.count("&#34;&gt;&lt;script&gt;{{ 1 + 1 }}") == 17


def test_a_page_leads_with_findings_and_links_only_to_itself():
    sections = [Section("Empty"), Section("Full", [Plot("a", "Caption")], ["A finding"])]
    page = render_page("Title", sections, {"a": b"png"})
    assert page.index("A finding") < page.index("Contents") < page.index("Caption")
    assert "Empty" not in page
    assert 'id="section-1"' in page
    links = set(re.findall(r'(?:href|src)="(.*?)"', page))
    assert links == {"data:,", "#section-1", "data:image/png;base64,cG5n"}


def test_a_missing_number_is_called_undefined():
    rows = pd.DataFrame({"count": [1200, 3], "share": [0.256, np.nan]})
    cells = Table(rows, formats={"share": ".0%"}).cells
    assert cells == [["1200", "26%"], ["3", "undefined"]]


def test_settings_have_dotted_names_and_versions_are_the_given_ones():
    section = settings_section({"a": {"b": [2, 5], "c": None}}, {"numpy": "0.1"})
    *_, settings, versions = section.blocks
    assert settings.cells == [["a.b", "2, 5"], ["a.c", "null"]]
    assert versions.cells == [["numpy", "0.1"]]
