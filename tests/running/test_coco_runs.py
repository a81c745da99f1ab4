"""Our measures on COCO's suites, against what cocopp reads from COCO's own log."""

import subprocess
import sys
import tempfile
from collections import Counter
from io import BytesIO
from itertools import product
from zipfile import ZipFile

import cocoex
import numpy as np
import pandas as pd
import pytest
from cocoex.noiser import Noisifier

from bbselect.assessment.runtimes import Trials
from bbselect.assessment.suite_descriptions import describe
from bbselect.formats.logs.folders import read_result_folders
from bbselect.formats.packed_logs import PACKED_LOG
from bbselect.optimizers.registry import built_in
from bbselect.problems.bbob.as_in_coco import coco_bbob
from bbselect.problems.coco import SUITES, CocoFunction, Experiment
from bbselect.problems.library import as_in_library
from bbselect.problems.outliers import Outliers
from bbselect.running import driver
from bbselect.running.own_solver import OwnSolver
from bbselect.running.recorders import History
from bbselect.running.runs import Benchmark
from bbselect.running.targets import HITTING_TIME_COLUMNS
from bbselect.workflow.coco_jobs import run_on_coco_suite

# suite, function, dimension, algorithm, outliers
CASES = [
    ("bbob", 1, 2, "modcma", Outliers()),  # hits the last target within a generation
    ("bbob", 21, 3, "Nelder-Mead", Outliers(0.2, 0.5)),
    ("bbob-noisy", 101, 2, "modcma", Outliers()),
    ("bbob-noisy", 109, 2, "OneFifth-ES", Outliers(0.1)),
    ("bbob-largescale", 1, 80, "BFGS", Outliers()),
    ("bbob-boxed", 5, 2, "BFGS", Outliers()),  # leaves the box, and then asks for NaN
    ("bbob", 5, 40, "modcma", Outliers()),  # has too many coordinates to log, and a precision of 0
    ("bbob-mixint", 1, 5, "modcma", Outliers(0.1)),
    ("bbob-mixint", 5, 10, "Integer-DE", Outliers()),
    ("bbob-constrained", 33, 2, "SLSQP", Outliers()),
    ("bbob-constrained", 6, 3, "ISRES", Outliers(0.2)),  # ends with a call of the constraints
    ("bbob-biobj", 2, 2, "NSGA-II", Outliers(0.1)),
]
COCOPP_ERT = """
import sys, numpy
from bbselect.assessment.suite_descriptions import describe
from bbselect.formats.cocopp import import_offline
cocopp = import_offline()
for folder in sys.argv[1:]:
    cocopp.testbedsettings.reset_current_testbed()
    (data,) = cocopp.pproc.DataSetList([folder])
    numpy.save(folder, data.detERT(describe(data.suite_name).targets.values))
"""


def run(suite, function, dimension, algorithm, outliers, **settings):
    """The table of runs, and COCO's files by name."""
    usual = {
        "instances": [1, 2, 71 if SUITES[suite].kind == "continuous" else 10],
        "runs": 2,
        "budget_factor": 150,
        "labels": {},
    }
    table = run_on_coco_suite(
        suite=suite,
        functions=[function],
        dimension=dimension,
        algorithm=built_in(algorithm) if isinstance(algorithm, str) else algorithm,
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
    reached = Counter()
    for (suite, *_), table, folder in zip(CASES, tables, folders, strict=True):
        times = table[describe(suite).targets.columns].to_numpy()
        ours = Trials(times, table["evaluations"].to_numpy(), np.array([6])).expected_runtimes()[0]
        np.testing.assert_allclose(ours, np.load(folder.with_suffix(".npy")), 1e-12, err_msg=suite)
        reached[suite] += np.isfinite(ours).sum()
    assert all(reached[suite] >= 10 for suite in SUITES if suite != "bbob-largescale"), reached


def test_cocos_folders_load_as_the_runs_that_made_them(logged):
    root, tables = logged
    loaded = read_result_folders(root)
    for (suite, *_), table in zip(CASES, tables, strict=True):
        columns = ["instance", "evaluations", *describe(suite).recorded.columns]
        rows = loaded[loaded["algorithm"] == table["algorithm"][0]]
        np.testing.assert_array_equal(rows[columns], table[columns])
        np.testing.assert_allclose(rows["precision"], table["precision"], rtol=1e-9, atol=1e-11)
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
    numbers = {int(problem.split("_f")[1].split("_")[0]) for problem in suite.ids()}
    assert numbers == set(SUITES[name].functions)


@pytest.mark.parametrize("suite", SUITES)
def test_a_hundred_scattered_instances_run_in_any_temporary_folder(suite, tmp_path, monkeypatch):
    (scratch := tmp_path / "Jürgen's [tmp]: 1" / ("long" * 50)).mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    known = SUITES[suite]
    instances = [1, 10] if known.instance_count else list(range(99, 10_000, 100))
    algorithm = {"constrained": "SLSQP", "bi-objective": "NSGA-II"}.get(known.kind, "BFGS")
    chosen = suite, known.functions[0], known.dimensions[0], algorithm, Outliers()
    settings = {"runs": 1, "budget_factor": 2, "algorithm_id": "a" * 109}
    table, files = run(*chosen, instances=instances, **settings)
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    columns = ["instance", "evaluations", *HITTING_TIME_COLUMNS]
    np.testing.assert_array_equal(read_result_folders(tmp_path)[columns], table[columns])
    assert table["instance"].tolist() == instances


@pytest.mark.parametrize("dimension", SUITES["bbob"].dimensions)
def test_the_compiled_bbob_has_cocos_instances_and_values(dimension):
    random = np.random.default_rng(dimension)
    for function, instance in product(range(1, 25), [1, 15, random.integers(16, 10_000)]):
        ours = coco_bbob(function, instance, dimension)
        theirs = cocoex.BareProblem("bbob", function, dimension, instance)
        least = theirs.best_value()
        assert ours.least_value == pytest.approx(least, rel=0, abs=1e-13)
        # The points lie around the optimum, from 1e-6 away to far outside the box.
        steps = np.logspace(-6, 1, 8)[:, None] * random.standard_normal((8, dimension))
        points = theirs.best_parameter() + steps
        expected = np.array([theirs(x) for x in points]) - least
        np.testing.assert_allclose(ours(points) - least, expected, 1e-8, 1e-11, err_msg=repr(ours))


def test_a_librarys_optimizer_meets_cocos_f7_too():
    ours, theirs = coco_bbob(7, 1, 2), cocoex.BareProblem("bbob", 7, 2, 1)
    point = theirs.best_parameter() + 0.005
    assert as_in_library(ours)(point) == pytest.approx(theirs(point), rel=0, abs=1e-12)


def test_our_log_of_bbob_has_the_lines_that_cocos_observer_writes(tmp_path):
    points = np.random.default_rng(0).normal(0, np.logspace(0.5, -2, 300)[:, None], (300, 2))
    points += cocoex.BareProblem("bbob", 8, 2, 3).best_parameter()
    solver = OwnSolver("replay", lambda objective, *_: objective(points))
    _, ours = run("bbob", 8, 2, solver, Outliers(), instances=[3], runs=1)
    experiment = Experiment(CocoFunction("bbob", 8, 2, [3]), "replay", tmp_path)
    driver.run(*experiment.problems(), solver.load(), 300, [0])
    for name, columns in ("dat", [0, 1, 2, 4, 5, 6]), ("tdat", [0, 1, 2, 4]):
        file = f"data_f8/bbobexp_f8_DIM2.{name}"
        theirs = (experiment.folder / file).read_bytes()
        assert ours[file].splitlines()[0] == theirs.splitlines()[0]
        lines = [np.loadtxt(BytesIO(it), comments="%")[:, columns] for it in (ours[file], theirs)]
        np.testing.assert_allclose(*lines, rtol=1e-8)


@pytest.mark.parametrize(("function", "name"), [(1, "MultiBFGS"), (7, "modcma"), (21, "modcma")])
def test_instances_that_advance_together_have_the_runs_that_they_have_alone(function, name):
    instances, outliers = [1, 2, 3, 4, 9], Outliers(0.2, 0.5)
    together, _ = run("bbob", function, 3, name, outliers, instances=instances, runs=5)
    problems = [coco_bbob(function, instance, 3) for instance in instances]
    alone = Benchmark(5, 150, outliers=outliers).table(problems, [built_in(name)])
    columns = alone.columns.drop("problem")
    pd.testing.assert_frame_equal(together[columns], alone[columns], check_exact=True)
    assert together["instance"].tolist() == np.repeat(instances, 5).tolist()
