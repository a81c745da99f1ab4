"""The study's exports, through the programs that they are for."""

import ioh
import iohinspector
import numpy as np
import pandas as pd
import pytest
from asf.scenario.aslib_reader import read_aslib_scenario
from asf.selectors import PairwiseClassifier
from sklearn.tree import DecisionTreeClassifier

from bbselect.assessment.runtimes import Trials
from bbselect.errors import InputError
from bbselect.formats.logs.folders import read_result_folders
from bbselect.pipelines.export.nodes import export_aslib, export_iohanalyzer
from bbselect.problems.sampling import random_problem, rescaled_bbob
from bbselect.problems.table import to_table
from bbselect.running.benchmark import benchmark
from bbselect.running.targets import HITTING_TIME_COLUMNS, TARGETS

BUDGET = 400
TARGET_STEP = 0.02  # on AOCC's scale
NAME = "../x <script>"


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    bbob = {f"f{f}-i{i}": rescaled_bbob(2, f, i) for f in (1, 24) for i in (2, 7)}
    mixtures = {f"k3-{number}": random_problem(2, 3, number, 0) for number in range(2)}
    problems = pd.concat([to_table(bbob, "bbob"), to_table(mixtures, "generated")])
    runs = benchmark((bbob | mixtures).values(), "modcma", 4, BUDGET // 2)
    runs = runs.drop(columns=["suite", "function", "function_name", "instance"])
    runs = runs.assign(problem=problems["problem"].to_numpy()[runs["problem"]], dimension=2)
    folder = tmp_path_factory.mktemp("iohanalyzer")
    export_iohanalyzer(runs.assign(algorithm=NAME), problems.reset_index(drop=True))(folder)
    return folder, runs.merge(pd.read_csv(folder / "problems.csv"))


@pytest.fixture(scope="module")
def inspected(exported):
    manager = iohinspector.DataManager()
    manager.add_folder(str(exported[0]))
    return manager.load(include_meta_data=True)


def test_iohinspector_finds_our_ert(exported, inspected):
    nudge = 1 + 1e-9  # so that its own 50 targets round to above ours
    table = iohinspector.metrics.aggregate_running_time(
        inspected,
        free_vars=["function_id"],
        f_min=TARGETS[-1] * nudge,
        f_max=TARGETS[1] * nudge,
        eval_max=BUDGET,
    )
    theirs = table.pivot(index="function_id", columns="raw_y", values="ERT").to_numpy()[:, ::-1]
    ours = Trials.of(exported[1], "function").expected_runtimes()[:, 1:]
    np.testing.assert_allclose(theirs, ours)
    assert np.isinf(ours).any()
    assert np.isfinite(ours[0]).all()


def test_iohinspector_finds_our_aocc_to_within_a_target(exported, inspected):
    scored = iohinspector.metrics.transform_fval(inspected, lb=1e-8, ub=1e2)
    keys = ["function_id", "instance"]
    theirs = iohinspector.metrics.get_aocc(scored, BUDGET, free_vars=keys).sort_values(keys)
    ours = exported[1].groupby(["function", "instance"])["aocc"].mean()
    shortfall = ours.to_numpy() - theirs["AOCC"].to_numpy()
    assert (shortfall >= 0).all()
    assert (shortfall <= TARGET_STEP + 1 / BUDGET).all()  # it also starts at evaluation 0


def test_the_export_loads_as_the_runs_that_made_it(exported):
    folder, runs = exported
    loaded = read_result_folders(folder).sort_values("function", kind="stable")
    columns = ["function", "instance", "evaluations", "precision", *HITTING_TIME_COLUMNS]
    np.testing.assert_array_equal(loaded[columns], runs[columns])
    assert set(loaded["algorithm"]) == {NAME}
    assert loaded["instance"].unique().tolist() == [2, 7, 1]


def test_a_folder_that_ioh_logged_loads(tmp_path):
    problem = ioh.get_problem(1, 4, 2)
    logger = ioh.logger.Analyzer(root=str(tmp_path), algorithm_name="halving")
    problem.attach_logger(logger)
    steps = 2.0 ** -np.arange(8)
    for step in [*steps, 3, 3]:
        problem(problem.optimum.x + np.array([0.9 * step, 0]))
    problem.reset()
    logger.close()
    (run,) = read_result_folders(tmp_path).to_dict("records")
    assert (run["suite"], run["instance"], run["evaluations"]) == ("bbob", 4, 10)
    expected = [min(np.flatnonzero((0.9 * steps) ** 2 <= t) + 1, default=np.inf) for t in TARGETS]
    assert [run[column] for column in HITTING_TIME_COLUMNS] == expected


def test_a_folder_without_results_is_refused(tmp_path):
    with pytest.raises(InputError, match="holds no file named"):
        read_result_folders(tmp_path)
    with pytest.raises(InputError, match="does not exist"):
        read_result_folders(tmp_path / "results.tgz")
    (tmp_path / "results.tgz").touch()
    with pytest.raises(InputError, match="List packed results themselves"):
        read_result_folders(tmp_path)
    (tmp_path / "results.rar").touch()
    with pytest.raises(InputError, match="is not a folder"):
        read_result_folders(tmp_path / "results.rar")


def test_asf_loads_the_scenario_and_learns_from_it(tmp_path):
    x = np.tile([0.1, 0.9], 20)
    names = pd.DataFrame({"dimension": 2, "problem": [f"p {i:02}" for i in range(40)]})
    features = names.assign(engine="compiled", x=x, rare=[np.inf, *[1.0] * 39], never=np.nan)
    performance = names.assign(**{"low": 1 - x, "it's, high": x}).melt(
        list(names), var_name="algorithm", value_name="aocc"
    )
    export_aslib(features, performance)(tmp_path)
    scenario = read_aslib_scenario(str(tmp_path / "bbselect_2d"))
    values, scores, _, folds, _, maximize, cutoff, _ = scenario
    assert (list(values), values["rare"].isna().sum(), maximize) == (["x", "rare"], 1, True)
    np.testing.assert_array_equal(scores[["low", "it's, high"]], np.c_[1 - x, x])
    assert folds["fold"].value_counts().to_dict() == dict.fromkeys(range(1, 11), 4)

    is_test = folds["fold"] == 1
    selector = PairwiseClassifier(DecisionTreeClassifier, maximize=maximize, budget=cutoff)
    selector.fit(values[~is_test], scores[~is_test])
    choices = {name: picks[0][0] for name, picks in selector.predict(values[is_test]).items()}
    assert choices == scores[is_test].idxmax(axis=1).to_dict()


def test_a_problems_name_is_no_formula(exported, tmp_path):
    problems = to_table({"=1+1": random_problem(2, 3, 0, 0)}, "generated")
    runs = exported[1].drop(columns=["function", "function_name", "instance"])[:1]
    export_iohanalyzer(runs.assign(problem="=1+1"), problems)(tmp_path)
    assert pd.read_csv(tmp_path / "problems.csv")["problem"].tolist() == ["'=1+1"]
