"""A node reads no source file, starts no process, and does not ask what is installed."""

import sys

import pytest
from kedro.pipeline import Node

from tests.studies import UP_TO_MODELING
from tests.test_layers import ROOT, imports_in

IMPURE = (
    *("importlib", "os", "platform", "shutil", "subprocess", "sys", "multiprocessing"),
    *("concurrent.futures.ProcessPoolExecutor", "dask", "distributed", "joblib", "rich", "tqdm"),
    *("bbselect.code_versions", "bbselect.formats.extras", "bbselect.subprocesses"),
)
STARTS_A_PROCESS = ("subprocess.Popen", "os.fork", "os.posix_spawn", "os.system")
SOLVER = """
def solve(objective, dimension, budget, seed):
    for _ in range(budget):
        objective([1.0] * dimension)
"""


@pytest.mark.parametrize("package", ["pipelines", "selection"])
def test_the_code_of_the_nodes_imports_nothing_impure(package):
    prefixes = tuple(f"{name}." for name in IMPURE)
    assert not [it for it in imports_in(ROOT / package) if f"{it[1]}.".startswith(prefixes)]


def test_running_nodes_open_no_code_and_start_no_process(study, monkeypatch):
    (study.folder / "mine.py").write_text(SOLVER)
    solver = {"function": "mine:solve", "only_on": {"method": "random", "size": 5}}
    study.configure(performance={"solvers": {"mine": solver}}, modeling={"selector": "regression"})
    pipelines, params = f"{UP_TO_MODELING},export,shipping", "shipped_dir=shipped"
    study.run(pipelines, params)  # so that every lazy import and compilation is done

    running, seen, effects = [], set(), []

    def audit(event, arguments):
        opens_code = event == "open" and str(arguments[0]).endswith((".py", "METADATA"))
        if running and (opens_code or event in STARTS_A_PROCESS):
            effects.append((running[-1], event, arguments[0] if arguments else None))

    def watched(node, inputs, run=Node.run):
        running.append(node.name)
        seen.add(node.name)
        try:
            return run(node, inputs)
        finally:
            running.pop()

    sys.addaudithook(audit)
    monkeypatch.setattr(Node, "run", watched)
    study.run(pipelines, params)
    assert {"performance.run_optimizers", "shipping.describe_method"} <= seen
    assert not effects
