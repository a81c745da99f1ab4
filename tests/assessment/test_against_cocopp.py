"""Runtime distributions and virtual bests, against what cocopp makes of the same data."""

import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import ioh
import numpy as np
import pandas as pd
import pytest

import bbselect as bb
from bbselect.assessment.comparison import Comparison
from bbselect.assessment.run_table import gather_runs
from bbselect.assessment.virtual_bests import is_virtual_best
from bbselect.formats import virtual_bests
from bbselect.formats.logs.folders import read_result_folders
from bbselect.running.targets import HITTING_TIME_COLUMNS
from tests.assessment.made_up_runs import descents
from tests.formats.logs import cocoex, observer

REFERENCES = Path(find_spec("cocopp").origin).parent / "refalgs"
COCOPP = """
import numpy
from bbselect.assessment.runtimes import BUDGET_FACTORS
from bbselect.formats.cocopp import import_offline
from bbselect.running.targets import TARGETS
cocopp = import_offline()
numpy.random.seed(0)
found = {}
for data in cocopp.pproc.DataSetList(["logs"]):
    runtimes = numpy.array(data.evals_with_simulated_restarts(TARGETS, samplesize=3000))
    found[f"f{data.funcId}"] = [(runtimes <= it * data.dim).mean() for it in BUDGET_FACTORS]
for name in "best2009-bbob", "best09-16-bbob":
    bests = cocopp.bestalg.load_reference_algorithm(f"refalgs/{name}.tar.gz", force=True)
    found[name] = [bests[key].detERT(TARGETS) for key in sorted(bests)]
numpy.savez("found.npz", **found)
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Logs of runs that differ in pace and length, so that most stop short of the last targets."""
    folder, random = tmp_path_factory.mktemp("cocopp"), np.random.default_rng(0)
    logger = observer(folder / "logs", "bbob", "walker")
    for problem in cocoex.Suite("bbob", "instances: 1-15", "dimensions: 2 function_indices: 1,8"):
        problem.observe_with(logger)
        optimum = ioh.get_problem(problem.id_function, problem.id_instance, 2).optimum.x
        for distance in random.uniform(0.8, 0.99) ** np.arange(random.integers(20, 80)):
            problem(optimum + distance * random.normal(size=2))
    subprocess.run([sys.executable, "-c", COCOPP], cwd=folder, check=True, capture_output=True)
    return folder


def test_simulated_restarts_give_cocopps_distribution(folder):
    comparison = Comparison(read_result_folders(folder / "logs"))
    with np.load(folder / "found.npz") as found:
        theirs = {title: found[f"f{number}"] for number, title in comparison.functions.items()}
    for title, expected in theirs.items():
        ecdf = comparison.ecdf([title], "walker")
        is_simulated = ecdf["budget_factor"] > ecdf["longest_run"]
        assert np.ptp(expected[is_simulated]) > 0.2
        np.testing.assert_allclose(ecdf["reached"], expected, atol=0.01)
    overall = np.mean(list(theirs.values()), axis=0)
    np.testing.assert_allclose(comparison.overall_ecdf("walker")["reached"], overall, atol=0.01)


def test_the_virtual_bests_have_cocopps_erts(folder):
    bests = virtual_bests.read_virtual_bests(["bbob"]).sort_values(["dimension", "function"])
    with np.load(folder / "found.npz") as found:
        for archive, name in {
            "best2009-bbob": "best 2009",
            "best09-16-bbob": "best 2009-16",
        }.items():
            ours = bests.loc[bests["algorithm"] == name, HITTING_TIME_COLUMNS]
            np.testing.assert_array_equal(ours, found[archive])
    assert "cocopp" not in sys.modules


@pytest.fixture(scope="module")
def runs():
    return descents(np.random.default_rng(0), {"fast": 2, "slow": 6}, runs=15)


def test_on_bbob_the_erts_are_divided_by_those_of_the_virtual_bests(runs):
    report, bests = bb.compare(runs), virtual_bests.read_virtual_bests(["bbob"])
    row = report.at_targets(1e-8).iloc[0]
    for name, ert in bests.query("dimension == 2 and function == 1")[
        ["algorithm", "hit_-8.0"]
    ].values:
        assert row[f"ert / {name}"] == row["ert"] / ert
    legend = report.figure("bbob_ecdf_groups_2d").legends[0]
    assert [it.get_text() for it in legend.texts] == ["fast", "slow", "best 2009", "best 2009-16"]
    assert "best 2009" not in str(bb.compare(runs.assign(suite="ma-bbob")))


@pytest.mark.parametrize("has_cocopp", [True, False])
def test_a_loaded_virtual_best_is_no_competitor(runs, monkeypatch, has_cocopp):
    loaded = gather_runs(pd.DataFrame(), read_result_folders(REFERENCES / "best2009-bbob.tar.gz"))
    alone = bb.compare(runs).at_targets(1e-8)
    if not has_cocopp:
        monkeypatch.setattr(virtual_bests, "find_spec", lambda _: None)
        alone = alone.drop(columns="ert / best 2009-16")
    assert (alone["p_value"] < 0.05).sum() == 3
    pd.testing.assert_frame_equal(bb.compare(pd.concat([runs, loaded])).at_targets(1e-8), alone)
    with pytest.raises(ValueError, match="only virtual bests"):
        bb.compare(loaded)


@pytest.mark.parametrize("file", sorted(REFERENCES.glob("*.tar.gz")), ids=lambda it: it.name)
def test_every_virtual_best_of_cocopp_is_recognised(file):
    assert is_virtual_best(read_result_folders(file)).all()


def test_a_real_optimizer_is_no_virtual_best_whatever_its_name_and_instance(tmp_path):
    problem = ioh.get_problem(1, 0, 2)
    logger = ioh.logger.Analyzer(root=str(tmp_path), algorithm_name="best1bin")
    problem.attach_logger(logger)
    problem([1.0, 2.0])
    problem.reset()
    logger.close()
    loaded = gather_runs(pd.DataFrame(), read_result_folders(tmp_path))
    assert bb.compare(loaded).ranking["algorithm"].tolist() == ["best1bin"]
