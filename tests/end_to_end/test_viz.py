"""kedro-viz shows the study, both as a static site and as a live server."""

import base64
import json
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pandas as pd
import pytest

from bbselect.pipeline_registry import STUDY
from tests.commands import SCRIPTS, output_of
from tests.end_to_end.browser import needs_chromium, rendered

pytestmark = pytest.mark.xdist_group("end_to_end")

LAYERS = [
    *("given", "problems", "measurements", "training data"),
    *("selectors", "evaluation", "findings", "report"),
]
TABLES = ["problems", "performance", "features", "selected_features", "instance_sets", "gap_closed"]


def without_network():
    """The words that run a command with only a loopback interface, where the system allows it."""
    words = ["unshare", "-n", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    works = shutil.which("unshare") and not subprocess.run([*words, "true"]).returncode
    return words if works else []


@pytest.fixture(scope="module")
def site(checkout, smoke_data):
    command = (*without_network(), SCRIPTS / "kedro", "viz", "build", "--include-previews")
    printed = output_of(*command, cwd=checkout, KEDRO_ENV="smoke")
    assert "Success" in printed, printed  # it ends with status 0 either way
    assert "could not be previewed" not in printed
    assert "Layers visualisation is disabled" not in printed
    return checkout / "build"


@pytest.fixture(scope="module")
def built(site):
    graph = json.loads((site / "api/main").read_bytes())
    datasets = {
        node["name"]: json.loads((site / "api/nodes" / node["id"]).read_bytes())
        for node in graph["nodes"]
        if node["type"] == "data"
    }
    return {"graph": graph, "datasets": datasets}


@pytest.fixture(scope="module")
def live(checkout, smoke_data):
    script = Path(__file__).with_name("live_viz.py")
    command = (*without_network(), sys.executable, script, SCRIPTS / "kedro")
    return json.loads(output_of(*command, cwd=checkout, KEDRO_ENV="smoke").splitlines()[-1])


@pytest.fixture(params=["built", "live"])
def viz(request):
    return request.getfixturevalue(request.param)


def test_the_graph_has_seven_groups_and_its_layers_in_order(viz):
    graph = viz["graph"]
    assert set(graph["modular_pipelines"]) == {"__root__", *STUDY}
    assert graph["layers"] == LAYERS
    assert all(node["layer"] for node in graph["nodes"] if node["type"] == "data")


def test_tables_have_previews_and_row_counts(viz, smoke_data):
    datasets = viz["datasets"]
    for name in [*TABLES, "runs", "selectors"]:
        assert "dimension" in datasets[name]["preview"]["columns"]
        assert datasets[name]["preview"]["data"]
    for name in TABLES:
        (file,) = smoke_data.glob(f"0*/{name}.parquet")
        assert datasets[name]["stats"]["rows"] == len(pd.read_parquet(file))
    performance = pd.read_parquet(smoke_data / "03_primary/performance.parquet")
    assert datasets["runs"]["stats"]["rows"] == performance["runs"].sum()


def test_every_figure_and_the_findings_have_a_preview(viz, smoke_data):
    files = list(smoke_data.glob("08_reporting/figures/*.png"))
    assert len(files) >= 8
    for file in files:
        assert base64.b64encode(file.read_bytes()).decode() in viz["datasets"]["figures"]["preview"]
    assert "single best solver" in viz["datasets"]["report"]["preview"]


def test_the_live_server_asks_no_other_host(live):
    assert live["asked"] == []
    assert live["version"]["installed"] == metadata.version("kedro-viz")


@needs_chromium
def test_the_graph_opens_folded_and_unfolds(site):
    folded, unfolded = rendered(site), rendered(site, "?pid=__default__&expandAllPipelines=true")
    for name in STUDY:
        assert f">{name}</text>" in folded
    assert ">training data<" in folded
    for name in ["generate_problems", "train_selectors", "compose_report"]:
        assert f"{name}</text>" not in folded
        assert f"{name}</text>" in unfolded
