"""Studies and benchmarks on other suites than MA-BBOB."""

import shutil
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pydantic import ValidationError

import bbselect as bb
from bbselect.assessment.run_table import gather_runs
from bbselect.formats.benchmark_folders import export_runs
from bbselect.pipelines.benchmarking import nodes as benchmarking
from bbselect.pipelines.generation import GenerationParameters
from bbselect.pipelines.generation.nodes import generate_problems, list_suites, search_least_values
from bbselect.problems.suites.own import OwnSuite
from bbselect.reports.study.suites import _rows, describe_suites
from bbselect.running.own_code import OwnCode
from bbselect.running.suite_table import with_best_found
from bbselect.selection.splits import group_of
from tests.pipelines.test_benchmarking import NOTHING, settings
from tests.shards import computed
from tests.studies import Study

MODULE = """
import numpy as np
import bbselect as bb

def make(dimension, count):
    floor = float(open("floor.txt").read())
    def valley(shift):
        return bb.Problem(lambda x: np.abs(x - shift).sum(), 0, 100, 0, dimension=dimension)
    bowl = bb.Problem(lambda x: floor + x @ x, -2, 3, dimension=dimension)
    return {"valley": [valley(20 + it) for it in range(count)], "bowl <b>": bowl}
"""
SUITES = [
    "ma-bbob",
    {"name": "cec2022", "functions": "1-3"},
    {"name": "bbob", "functions": [1, 8], "instances": 1},
    {"name": "mine", "source": "mine:make", "settings": {"count": 2}, "search_factor": 100},
]
MEASURING = "generation,performance,features"


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    study = Study(tmp_path_factory.mktemp("suites"))
    (study.folder / "mine.py").write_text(MODULE)
    (study.folder / "floor.txt").write_text("7")
    study.configure(generation={"suites": SUITES})
    study.run(MEASURING)
    return study


@pytest.fixture
def copied(finished, tmp_path):
    return Study(shutil.copytree(finished.folder, tmp_path / "study"))


def generation(suites, dimensions=(2,)):
    counts = {"with_few_components": 1, "with_many_components": 0, "bbob_instances": 1}
    return GenerationParameters(suites=suites, dimensions=list(dimensions), seed=0, **counts)


def runs_of(study):
    return pd.read_parquet(list(study.folder.glob("data/03_primary/runs/*.parquet")))


def test_every_problem_has_runs_and_features(finished):
    problems = finished.table("problems")
    counts = problems["suite"].value_counts().to_dict()
    assert counts == {"ma-bbob": 12, "cec2022": 3, "bbob": 2, "mine": 3}
    for name in ("performance", "features"):
        assert set(finished.table(name)["problem"]) == set(problems["problem"])


def test_the_runs_are_those_of_the_python_interface(finished):
    rows = runs_of(finished).query("algorithm == 'ConfiguredPSO'").set_index("problem")
    for name, problem in [
        ("cec2022-CEC2022SchafferF7-i1", bb.suite("cec2022", 2, 3)),
        ("bbob-Rosenbrock-i1", bb.suite("bbob", 2, 8, 1)),
    ]:
        alone = bb.benchmark(problem, "ConfiguredPSO", runs=2, budget_factor=30)
        assert rows.loc[name, "precision"].tolist() == alone["precision"].tolist()


def test_other_suites_leave_the_results_of_the_mixtures_as_they_are(finished, finished_study):
    for name in ("performance", "features"):
        alone, table = Study(finished_study).table(name), finished.table(name)
        kept = table[table["problem"].isin(alone["problem"])].reset_index(drop=True)
        pd.testing.assert_frame_equal(kept, alone, check_exact=True)


def test_an_unknown_least_value_is_searched_for_and_the_report_says_when_it_is_beaten(finished):
    problems, performance = finished.table("problems"), finished.table("performance")
    (bowl,) = problems[problems["reference"] == "best found"].itertuples()
    assert (bowl.function_name, bowl.least_value) == ("bowl <b>", pytest.approx(7, abs=1e-8))
    runs = runs_of(finished)
    assert "No run ended below" in describe_suites(problems, performance, runs).findings[-1]
    runs["precision"] -= 1
    assert "On 1 of them" in describe_suites(problems, performance, runs).findings[-1]


def test_after_rounds_the_suites_are_compared_on_their_test_problems(finished):
    problems, performance, runs = (
        *map(finished.table, ["problems", "performance"]),
        runs_of(finished),
    )
    tested = ["bbob-Sphere-i1", "mine-valley-i1", "mine-valley-i2"]
    performance, is_test = (
        performance[performance["problem"].isin(tested)],
        runs["problem"].isin(tested),
    )
    round_runs = runs[~is_test].assign(precision=-1.0)
    section = describe_suites(problems, performance, runs[is_test], round_runs)
    means = performance[performance["problem"] != tested[0]].groupby("algorithm")["aocc"].mean()
    rows = pd.DataFrame(_rows(problems, performance)).set_index("suite")
    assert rows["test problems"].tolist() == [0, 0, 1, 2]
    assert rows.loc["mine", "its SBS's mean"] == means.max()
    assert rows.loc["mine", "best"].startswith(f"undecided between {means.idxmax()}")
    assert "in 2d, by the test problems alone." in section.findings[0]
    assert "On 1 of them" in section.findings[-1]


def test_no_optimizer_is_called_best_where_all_tie(finished):
    tied = finished.table("performance").assign(aocc=0.0)
    findings = describe_suites(finished.table("problems"), tied, runs_of(finished)).findings
    assert not any("best optimizer" in finding for finding in findings)


def test_two_suites_may_not_give_a_problem_the_same_name():
    listed = pd.DataFrame({"dimension": 2, "problem": "a-b-c-i1", "suite": ["a", "a-b"]})
    with pytest.raises(ValueError, match="both have a problem a-b-c-i1"):
        with_best_found(listed, NOTHING)


def test_the_instances_of_a_function_are_one_group_across_suites():
    parameters = generation(["ma-bbob", "bbob", "cec2022", {"name": "sbox", "instances": "1-2"}])
    listed = computed(list_suites(parameters))
    assert not search_least_values(listed, parameters)
    problems = generate_problems(parameters, None, listed, NOTHING)
    groups = pd.Series(group_of(problems), problems["problem"])
    assert groups[["f01-i1", "bbob-Sphere-i5", "sbox-Sphere-i2"]].nunique() == 1
    assert groups.nunique() == 24 + 4 + 9


def test_one_setting_trains_on_one_suite_and_tests_on_the_others(copied):
    transfer = {"train_on": "ma-bbob", "test_on": ["cec2022", "bbob"]}
    copied.configure(generation={"suites": SUITES}, transfer=transfer)
    copied.run("modeling", "", "--to-outputs", "transfer_scores")
    relations = copied.table("transfer_scores").set_index("tested_on")["relation"].to_dict()
    assert relations == {"ma-bbob": "training", "cec2022": "unseen", "bbob": "related"}


def test_a_changed_function_or_data_file_outdates_only_its_own_shards(copied):
    before = copied.shards()
    (copied.folder / "floor.txt").write_text("9")
    assert "floor.txt has changed" in copied.error("performance")
    (copied.folder / "mine.py").write_text(MODULE.replace("20 + it", "60 + it"))
    assert "the suite mine has changed" in copied.error("feature_selection")
    copied.run("generation,performance")
    assert before.items() < copied.shards().items()
    assert len(copied.shards()) == len(before) + 2  # one for each optimizer
    assert copied.table("problems")["least_value"].iloc[-1] == pytest.approx(9)


@pytest.mark.parametrize(
    ("pipelines", "params", "message"),
    [
        ("modeling", "transfer.train_on=cec2017", "generation.suites lacks"),
        ("modeling", "transfer.train_on=bbob,transfer.selectors=regresion", "transfer.selectors"),
        ("shipping", "", "shipping cannot use generation.suites"),
        ("selector_study", "", "selector_study cannot use generation.suites"),
        ("instance_selection,feature_selection", "instance_selection.methods=weights", "weights"),
    ],
)
def test_what_the_suites_do_not_allow_is_refused_at_once(copied, pipelines, params, message):
    assert message in copied.error(pipelines, params)


def test_a_function_that_draws_other_problems_each_time_is_refused(monkeypatch):
    def make(random):
        shift = random()
        return bb.Problem(lambda x: x[0] - shift, [0, 0], [1, 1])

    monkeypatch.setattr(OwnCode, "load", lambda *_: make)
    OwnSuite("a", OwnCode("a:b"), {"random": np.random.rand}).check_is_repeatable(2)
    unseeded = OwnSuite("a", OwnCode("a:b"), {"random": np.random.default_rng().random})
    with pytest.raises(ValueError, match="Give its random generator a seed"):
        unseeded.check_is_repeatable(2)


@pytest.mark.parametrize(
    ("suites", "message"),
    [
        ("cec2022", "no dimension 5, only 2, 10, 20"),
        ("bbob bbob", "lists bbob more than once"),
        ("bbob-noisy", "only in the pipeline `benchmarking`"),
        ("my problems.py:make", "Unknown suite 'my'"),
        (["dir/problems.py:make"], "as module:function"),
        ({"bbob": {"instances": 1}}, "as a list"),
        ({"name": "bbob", "instances": "3-1"}, "3-1 is empty"),
        ({"name": "bbob", "source": "a:b"}, "bbob is built in"),
        ({"name": "ma-bbob", "instances": 1}, "bbob_instances"),
    ],
)
def test_impossible_suites_are_refused(suites, message):
    with pytest.raises(ValidationError, match=message):
        generation(suites, [2, 5])


def test_a_benchmark_keeps_several_suites_apart(tmp_path):
    suites = ["bbob", "bbob-boxed", "ma-bbob", {"name": "cec2022", "functions": [1, 4]}]
    parameters = settings(suite=suites, functions=[1], dimensions=[2], algorithms=["modcma"])
    listed = computed(benchmarking.list_problems(parameters))
    shards = computed(benchmarking.plan_runs(parameters, NOTHING, listed))
    runs = gather_runs(shards, NOTHING, listed)
    problems = runs.groupby(["suite", "function", "function_name"])["instance"].unique()
    assert problems.map(list).to_dict() == {
        **{(suite, 1, "Sphere"): [1, 2] for suite in suites[:3]},
        ("cec2022", 1001, "CEC2022Zakharov"): [1],
        ("cec2022", 1004, "CEC2022Rastrigin"): [1],
    }
    titles = {it.title for it in benchmarking.write_sections(runs, parameters, {}, listed)}
    assert {"cec2022 in 2d", "bbob in 2d", "cec2022: Outliers", "bbob: Outliers"} < titles
    benchmarking.unpack_coco_folders(shards)(tmp_path)
    assert Path(tmp_path, "level_0.4_bbob-boxed").is_dir()

    export_runs(runs[runs["suite"] == "cec2022"].assign(suite="my/own:make"), tmp_path)
    (scenario,) = Path(tmp_path, "aslib").iterdir()
    assert (scenario / "description.txt").is_file()


def test_a_stored_selector_is_refused_after_its_suite_has_changed(copied, monkeypatch):
    copied.run("generation,performance,features,feature_selection,instance_selection,modeling")
    ask = partial(bb.apply_selector, bb.suite("bbob", 2, 1, 1), copied.folder / "data")
    monkeypatch.chdir(copied.folder)
    assert len(ask()) == 1
    Path("floor.txt").write_text("8")
    with pytest.raises(ValueError, match=r"floor\.txt has changed"):
        ask()
    Path("mine.py").write_text(MODULE.replace("20 + it", "21 + it"))
    with pytest.raises(ValueError, match="The code of mine:make has changed"):
        ask()
