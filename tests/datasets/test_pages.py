import logging
import re

import pandas as pd

from bbselect.datasets.pages import PageDataset
from bbselect.datasets.tables import CsvTableDataset
from bbselect.reports.page import Answer, Plot, Section, Table
from bbselect.reports.rendering import render_page
from tests.pages import BLANK_FIGURE


def test_a_page_says_where_it_is_and_previews_its_findings(tmp_path, caplog):
    page = render_page(
        "σ",
        [Section("Part", [Plot("a", "")], ["A finding on <b> and [a_b_c](d)"])],
        {"a": BLANK_FIGURE},
    )
    dataset = PageDataset(tmp_path / "report.html")
    assert dataset.preview() is None
    with caplog.at_level(logging.INFO, "bbselect"):
        dataset.save(page)
    assert str(tmp_path / "report.html") in caplog.text
    assert dataset.load() == page
    assert "<p>A finding on &lt;b&gt; and [a" in dataset.preview()
    assert not any(markdown in dataset.preview() for markdown in ("_b_", "]("))
    assert "base64" not in dataset.preview()


def test_the_preview_of_an_opening_section_has_no_dead_links(tmp_path):
    blocks = [Answer("Which?", "This one.", "Part"), Table(pd.DataFrame({"mean": [0.25]}))]
    sections = [Section("Answers", blocks, opens_page=True), Section("Part", ["Text"])]
    dataset = PageDataset(tmp_path / "report.html")
    dataset.save(render_page("Title", sections))
    words = re.sub("<.*?>", " ", dataset.preview()).split()
    assert words == ["Answers", "Which?", "This", "one.", "mean", "0.25"]


def test_text_cannot_become_a_formula_and_numbers_stay_numbers(tmp_path):
    formulas = ["=1+1", "+1", "-x", "@SUM(A1)", " =1", "\t1"]
    dataset = CsvTableDataset(tmp_path / "table.csv")
    dataset.save(pd.DataFrame({"=name": [*formulas, "a-b"], "value": -0.5}))
    assert dataset.load().to_dict("list") == {
        "'=name": [*(f"'{text}" for text in formulas), "a-b"],
        "value": [-0.5] * 7,
    }
