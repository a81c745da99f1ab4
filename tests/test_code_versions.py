"""A shard's key must change with every module that computing the shard uses."""

import pickle
import shutil
import sys
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pytest
import yaml

from bbselect import code_versions
from bbselect.code_versions import code_version
from bbselect.pipelines.benchmarking.nodes import plan_runs
from bbselect.pipelines.benchmarking.parameters import BenchmarkingParameters
from bbselect.pipelines.features.nodes import sample_landscapes
from bbselect.pipelines.features.parameters import FeatureParameters
from bbselect.pipelines.modeling.nodes import sample_for_selector
from bbselect.problems.sampling import random_problem
from bbselect.problems.table import to_table
from tests.commands import ROOT, output_of

# Prints the modules that a fresh process needs for the job of a shard.
MODULES_USED = """
import pickle, sys
pickle.load(open(sys.argv[1], "rb"))()
print("used:", *(name for name in sys.modules if name.startswith("bbselect.")))
"""


@pytest.fixture
def source(tmp_path, monkeypatch):
    """A copy of our source, from which the versions are read."""
    ignored = shutil.ignore_patterns("__pycache__", "*.npz")
    shutil.copytree(Path(code_versions.__file__).parent, tmp_path / "bbselect", ignore=ignored)
    monkeypatch.setattr(code_versions, "_SOURCE_ROOT", tmp_path)
    forget()
    yield tmp_path / "bbselect"
    forget()


def forget():
    for cached in (code_version, code_versions._parse, code_versions._source_file):
        cached.cache_clear()


@contextmanager
def mutated(module, monkeypatch):
    """Only the mutated file is parsed again, which keeps a hundred mutations quick."""
    parse, file = code_versions._parse, code_versions._source_file(module)
    original = file.read_text()
    file.write_text(original + "\nMUTATION = 1\n")
    mutation = parse.__wrapped__(module)
    file.write_text(original)
    with monkeypatch.context() as patch:
        patch.setattr(code_versions, "_parse", lambda it: mutation if it == module else parse(it))
        code_version.cache_clear()
        yield
    code_version.cache_clear()


@pytest.mark.parametrize(
    "statement",
    [
        "from bbselect.pack.part import f",
        "from bbselect.pack import part",
        "import bbselect.pack.part",
        "import os, bbselect.pack.part as other",
        "from . import part",
        "from .part import f",
        "from ..pack.part import *",
        "def late():\n    try:\n        pass\n    except OSError:\n        from . import part",
    ],
)
@pytest.mark.parametrize("edited", ["part.py", "__init__.py"])
def test_a_version_follows_every_import_but_no_comment(source, statement, edited):
    (package := source / "pack").mkdir()
    for name, text in {"__init__.py": "", "part.py": "", "top.py": statement}.items():
        (package / name).write_text(text)

    def version(text):
        (package / edited).write_text(text)
        forget()
        return code_version("bbselect.pack.top")

    original = version("def f():\n    return 1")
    assert version('def f():\n    """One."""\n    return (1)  # always') == original
    assert version("def f():\n    return 2") != original


def runs(**settings):
    defaults = yaml.safe_load((ROOT / "conf/base/parameters_benchmarking.yml").read_text())
    small = {"functions": [1], "instances": [1], "dimensions": [2], "outlier_levels": [0.1]}
    small |= {"runs": 1, "budget_factor": 20, "algorithms": None, "run_timeout": None}
    parameters = BenchmarkingParameters(**defaults["benchmarking"] | small | settings)
    return lambda: plan_runs(parameters, pd.DataFrame())


def features(node):
    problems = to_table({"p": random_problem(2, 3, 0, 0)}, "generated")
    settings = {"points_factor": 50, "repeats": 1, "y_scaling": "min_max", "seed": 0}
    return lambda: node(problems, FeatureParameters(engine="compiled", **settings))


PLANS = {
    "compiled": lambda: runs(algorithms=["modcma"]),
    "library": lambda: runs(algorithms=["Nelder-Mead"]),
    "own solver": lambda: runs(solvers={"mine": {"function": "mine:solve"}}),
    "coco": lambda: runs(algorithms=["ConfiguredPSO"], suite="bbob"),
    "features": lambda: features(sample_landscapes),
    "black-box features": lambda: features(sample_for_selector),
}
SOLVER = """
from bbselect.landscape.sampling import sobol_points
def solve(objective, dimension, budget, seed):
    for point in sobol_points(dimension, budget, seed):
        objective(point)
"""


@pytest.mark.parametrize("kind", PLANS)
def test_a_key_changes_with_each_module_that_its_shard_uses(kind, source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(SOLVER)
    plan = PLANS[kind]()
    (shard,) = plan()
    key = shard.key()
    (tmp_path / "job").write_bytes(pickle.dumps(shard.job))
    printed = output_of(sys.executable, "-P", "-c", MODULES_USED, "job", cwd=tmp_path)
    used = set(printed.rpartition("used:")[2].split()) - code_versions._DECIDE_NO_RESULT
    assert len(used) > 15

    unused = {
        "bbselect.workflow.cluster",
        "bbselect.optimizers.gomea.optimizer",
        "bbselect.reports.page",
    }
    for module in sorted(used | unused):
        with mutated(module, monkeypatch):
            assert (key == plan()[0].key()) == (module in unused), module
