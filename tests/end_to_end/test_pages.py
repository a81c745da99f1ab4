import pytest

from tests.commands import run_here, write_conf
from tests.end_to_end.browser import chromium, inspected, needs_chromium, opened

pytestmark = pytest.mark.xdist_group("end_to_end")


@needs_chromium
def test_the_report_renders(smoke_data):
    page = inspected(smoke_data / "08_reporting/report.html")
    assert all(f"Figure {number} (2d)." in page["text"] for number in range(1, 9))
    assert len(page["images"]) >= 8
    assert all(page["images"])
    assert page["overflow"] == 0


@needs_chromium
def test_the_explorer_starts_when_the_reader_goes_there(smoke_data):
    with chromium() as browser, opened(browser, smoke_data / "08_reporting/report.html") as page:
        assert not page.evaluate("'Bokeh' in window")
        page.get_by_role("link", name="Explore the problems").click()
        page.wait_for_selector(".explorer[aria-busy=false]")
        page.get_by_label("Find a problem").fill("f08-i1")
        assert "f8 Rosenbrock\t1.000" in page.inner_text(".problem")
        assert "modcma" in page.inner_text(".problem")


@needs_chromium
def test_the_benchmarking_report_renders(tmp_path):
    tiny = {"functions": [1], "dimensions": [2], "outlier_levels": [0]}
    write_conf(tmp_path, "local", parameters={"benchmarking": tiny}, globals={"workers": 1})
    result = run_here(
        tmp_path, "--env=smoke", "--pipelines=benchmarking", "--to-outputs=benchmark_report"
    )
    assert result.exit_code == 0, result.output
    page = inspected(tmp_path / "data/smoke/08_reporting/benchmarking.html")
    assert "modcma" in page["text"]
    assert min(page["images"]) > 0
    assert page["overflow"] == 0
