"""What a reader does with a page that was mailed alone."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from bbselect.reports.page import Heading, Plot, Section, Table
from bbselect.reports.rendering import notebook_frame, render_page
from bbselect.reports.style import new_figure, render
from bbselect.reports.table_files import as_csv, as_latex
from tests.end_to_end.browser import PHONE, needs_chromium, opened, overflow

pytestmark = [needs_chromium, pytest.mark.xdist_group("end_to_end")]

NARROW = Table(pd.DataFrame({"σ": [1 / 3]}), "../Step sizes")
WIDE = Table(pd.DataFrame([range(1000, 1030)]), "Wide", folded=True)


@pytest.fixture(scope="module")
def png():
    return render(new_figure(9).add_subplot().figure)


@pytest.fixture(scope="module")
def report(tmp_path_factory, png):
    blocks = [Plot("blank", "Nothing"), Heading("The tables", "tables"), NARROW, WIDE]
    path = tmp_path_factory.mktemp("mailed") / "report.html"
    path.write_text(render_page("Title", [Section("Part", blocks)], {"blank": png}), "utf-8")
    return path


def saved(page, link):
    with page.expect_download() as download:
        page.get_by_role("link", name=link).click()
    return download.value.suggested_filename, download.value.path().read_bytes()


def test_the_links_save_the_files(browser, report, png):
    with opened(browser, report) as page:
        assert saved(page, "PDF") == ("blank.pdf", png.pdf)
        assert saved(page, "PNG") == ("blank.png", png)
        assert saved(page, "CSV") == ("step-sizes.csv", as_csv(NARROW))
        assert saved(page, "LaTeX") == ("step-sizes.tex", as_latex(NARROW))


def test_a_figure_enlarges_by_mouse_and_by_keyboard(browser, report):
    with opened(browser, report) as page:
        small, large = page.locator("figure img"), page.locator("dialog img")
        small.click()
        assert large.bounding_box()["width"] > 1.4 * small.bounding_box()["width"]
        page.keyboard.press("Escape")
        expect(large).to_be_hidden()
        page.keyboard.press("Enter")
        expect(large).to_be_visible()
        page.get_by_role("button", name="Close").click()
        expect(large).to_be_hidden()


def test_on_a_phone_only_a_wide_table_says_that_it_scrolls(browser, report):
    with opened(browser, report, PHONE) as page:
        page.locator("summary").tap()
        expect(page.locator("details .more")).to_be_visible()
        expect(page.locator("figure .more")).to_be_hidden()
        assert overflow(page) == 0


def test_a_page_works_inside_a_notebook_and_leaves_it_alone(browser, report, png):
    notebook = report.with_name("notebook.html")
    frame = notebook_frame(report.read_text("utf-8"))
    notebook.write_text(f"<meta charset='utf-8'>{frame}", "utf-8")
    with opened(browser, notebook) as page:
        inner = page.frame_locator("iframe")
        inner.get_by_role("link", name="tables").click()
        expect(inner.get_by_role("heading", name="The tables")).to_be_in_viewport()
        with page.expect_download() as download:
            inner.get_by_role("link", name="PNG").click()
        assert download.value.path().read_bytes() == png
        assert page.evaluate("getComputedStyle(document.body).maxWidth") == "none"
