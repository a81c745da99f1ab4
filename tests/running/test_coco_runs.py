"""Our measures on COCO's suites, against what cocopp reads from COCO's own log."""

import subprocess
import sys
import tempfile
from io import BytesIO
from zipfile import ZipFile

import cocoex
import numpy as np
import pandas as pd
import pytest
from cocoex.noiser import Noisifier

from bbselect.assessment.runtimes import Trials
from bbselect.formats.logs.folders import read_result_folders
from bbselect.optimizers.registry import built_in
from bbselect.problems.coco import SUITES, CocoFunction, Experiment
from bbselect.problems.outliers import Outliers
from bbselect.running import driver
from bbselect.running.recorders import History
from bbselect.running.shard_jobs import PACKED_LOG, run_with_packed_log
from bbselect.running.targets import HITTING_TIME_COLUMNS

# suite, function, dimension, algorithm, outliers
CASES = [
    ("bbob", 1, 2, "modcma", Outliers()),  # hits the last target within a generation
    ("bbob", 21, 3, "Nelder-Mead", Outliers(0.2, 0.5)),
    ("bbob-noisy", 101, 2, "modcma", Outliers()),
    ("bbob-noisy", 109, 2, "OneFifth-ES", Outliers(0.1)),
    ("bbob-largescale", 1, 80, "BFGS", Outliers()),
    ("bbob-boxed", 5, 2, "BFGS", Outliers()),  # leaves the box, and then asks for NaN
]
COCOPP_ERT = """
import sys, numpy
from bbselect.running.targets import TARGETS
from bbselect.formats.cocopp import import_offline
cocopp = import_offline()
for folder in sys.argv[1:]:
    (data,) = cocopp.pproc.DataSetList([folder])
    numpy.save(folder, data.detERT(TARGETS))
"""


def run(suite, function, dimension, algorithm, outliers, **settings):
    """The table of runs, and COCO's files by name."""
    usual = {"instances": [1, 2, 71], "runs": 2, "budget_factor": 150, "labels": {}}
    table = run_with_packed_log(
        suite=suite,
        function=function,
        dimension=dimension,
        algorithm=built_in(algorithm),
        outliers=outliers,
        **usual | {"algorithm_id": f"{suite}-{function}"} | settings,
    )
    with ZipFile(BytesIO(table.pop(PACKED_LOG)[0])) as archive:
        return table, {name.split("/", 2)[2]: archive.read(name) for name in archive.namelist()}


@pytest.fixture(scope="module")
def logged(tmp_path_factory):
    root, tables = tmp_path_factory.mktemp("coco"), []
    for number, case in enumerate(CASES):
        table, files = run(*case)
        tables.append(table.assign(algorithm=f"{case[0]}-{case[1]}"))
        for name, content in files.items():
            (root / str(number) / name).parent.mkdir(parents=True, exist_ok=True)
            (root / str(number) / name).write_bytes(content)
    return root, tables


def test_cocopp_finds_our_ert(logged):
    root, tables = logged
    folders = [root / str(number) for number in range(len(CASES))]
    subprocess.run([sys.executable, "-c", COCOPP_ERT, *folders], cwd=root, check=True)
    ours = np.array([Trials.of(table).expected_runtimes()[0] for table in tables])
    theirs = np.array([np.load(folder.with_suffix(".npy")) for folder in folders])
    np.testing.assert_allclose(ours, theirs, rtol=1e-12)
    assert np.isinf(ours).any()
    assert np.isfinite(ours[0]).all()


def test_cocos_folders_load_as_the_runs_that_made_them(logged):
    root, tables = logged
    loaded = read_result_folders(root)
    columns = ["instance", "evaluations", *HITTING_TIME_COLUMNS]
    for (suite, *_), table in zip(CASES, tables, strict=True):
        rows = loaded[loaded["algorithm"] == table["algorithm"][0]]
        np.testing.assert_array_equal(rows[columns], table[columns])
        assert set(rows["suite"]) == {suite}


def test_noisy_runs_repeat(logged):
    again = run(*CASES[3])[0].drop(columns="algorithm")
    pd.testing.assert_frame_equal(again, logged[1][3].drop(columns="algorithm"))


def test_each_noisy_run_has_noise_of_its_own(tmp_path):
    (problem,) = Experiment(CocoFunction("bbob-noisy", 101, 2, [1]), "a", tmp_path).problems()
    values = set()
    for _ in range(3):
        with problem.one_run() as probe:
            values.add(probe(np.zeros(2))[1])
    assert len(values) == 3


def test_the_optimizer_sees_cocos_outliers_and_progress_does_not(tmp_path):
    points = np.random.default_rng(0).uniform(-5, 5, (200, 2))
    clean = cocoex.BareProblem("bbob", 8, 2, 3)
    values = np.array([clean(x) for x in points])
    disturbed = Noisifier(p_add=0.3, p_subtract=0.1).noisify(clean)
    (problem,) = Experiment(CocoFunction("bbob", 8, 2, [3]), "a", tmp_path).problems()
    history, observed = History(every_evaluation=True), np.empty(200)

    def solver(objective, *_):
        observed[:] = objective(points)

    driver.run(problem, solver, 200, [0], [history], outliers=Outliers(0.4, 0.25))
    np.testing.assert_allclose(history.evaluations.values, values)
    np.testing.assert_allclose(observed, [disturbed(x) for x in points])
    assert (observed > values).sum() > (observed < values).sum() > 0


@pytest.mark.parametrize("name", SUITES)
def test_we_know_each_suites_functions_and_dimensions(name):
    suite = cocoex.Suite(name, "instances: 1", "")
    assert tuple(suite.dimensions) == SUITES[name].dimensions
    numbers = {int(problem.split("_f")[1][:3]) for problem in suite.ids()}
    assert numbers == set(SUITES[name].functions)


@pytest.mark.parametrize("suite", SUITES)
def test_a_hundred_scattered_instances_run_in_any_temporary_folder(suite, tmp_path, monkeypatch):
    (scratch := tmp_path / "Jürgen's [tmp]: 1" / ("long" * 50)).mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    instances = list(range(99, 10_000, 100))
    chosen = suite, SUITES[suite].functions[0], SUITES[suite].dimensions[0], "BFGS", Outliers()
    settings = {"runs": 1, "budget_factor": 1, "algorithm_id": "a" * 109}
    table, files = run(*chosen, instances=instances, **settings)
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    columns = ["instance", "evaluations", *HITTING_TIME_COLUMNS]
    np.testing.assert_array_equal(read_result_folders(tmp_path)[columns], table[columns])
    assert table["instance"].tolist() == instances
