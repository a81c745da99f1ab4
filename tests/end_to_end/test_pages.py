import json

import pytest

from tests.commands import SCRIPTS, output_of, run_here, write_conf
from tests.end_to_end.browser import inspected, needs_chromium, rendered

pytestmark = pytest.mark.xdist_group("end_to_end")

LAYERS = [
    *("given", "problems", "measurements", "training data"),
    *("selectors", "evaluation", "findings", "report"),
]
PUBLIC_TABLES = [
    *("problems", "runs", "performance", "features"),
    *("selected_features", "instance_sets", "selectors", "gap_closed"),
]


@pytest.fixture(scope="module")
def viz(checkout, smoke_data):
    command = (SCRIPTS / "kedro", "viz", "build", "--include-previews")
    printed = output_of(*command, cwd=checkout, KEDRO_ENV="smoke")
    assert "Success" in printed, printed  # it ends with status 0 either way
    return checkout / "build"


def test_the_graph_has_its_layers_in_order_and_previews(viz):
    graph = json.loads((viz / "api/main").read_bytes())
    assert graph["layers"] == LAYERS
    datasets = {node["name"]: node for node in graph["nodes"] if node["type"] == "data"}
    assert not [name for name, node in datasets.items() if node["layer"] is None]

    def preview(name):
        return json.loads((viz / "api/nodes" / datasets[name]["id"]).read_bytes())["preview"]

    for name in PUBLIC_TABLES:
        assert "dimension" in preview(name)["columns"]
        assert preview(name)["data"]
    assert preview("figures").startswith("iVBOR")  # PNG in base 64
    assert "single best solver" in preview("report")


@needs_chromium
def test_the_graph_renders(viz):
    document = rendered(viz)
    for name in ["generate_problems", "train_selectors", "compose_report"]:
        assert f">{name}</text>" in document
    assert ">training data<" in document


@needs_chromium
def test_the_report_renders(smoke_data):
    page = inspected(smoke_data / "08_reporting/report.html")
    assert all(f"Figure {number} (2d)." in page["text"] for number in range(1, 9))
    assert len(page["images"]) >= 8
    assert all(page["images"])
    assert page["overflow"] == 0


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
