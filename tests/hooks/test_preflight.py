import sys
from importlib import metadata
from types import SimpleNamespace

import pandas as pd
import pytest

from bbselect.workflow.storage import exclusive
from tests.studies import UP_TO_MODELING, Study


@pytest.fixture
def fresh(tmp_path):
    yield Study(tmp_path)
    assert not list(tmp_path.rglob("*.parquet"))


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ("features.points_factor=600,generation.dimensions=2 40", "24,000 points in 40d"),
        ("features.ic_start=100", "numbered 0 to 99"),
        ("workers=100000", "workers must be a whole number"),
        ("workers=many", "'many'"),
        ("scheduler=8786", "scheduler must be an address"),
        ("performance.run_timeout=0", "performance.run_timeout is 0"),
        ("performance.solvers.modcma.scipy=Powell", "modcma is built in"),
        ("performance.solvers.x.may_overshoot=true", "exactly one of function, nevergrad"),
        ("performance.solvers.x.function=solve", "module:function"),
        ("performance.solvers.x.function=nowhere:solve", "no module nowhere"),
    ],
)
def test_limits_are_refused_before_any_work(fresh, params, message):
    assert message in fresh.error(UP_TO_MODELING, params)


@pytest.fixture
def small_machine(monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=10**9))


@pytest.mark.parametrize(
    ("pipelines", "params", "message"),
    [
        (
            UP_TO_MODELING,  # 2 optimizers on 4 x 200 mixtures and 24 BBOB problems
            "performance.runs=1000,performance.bbob_runs=5,generation.with_few_components=200,"
            "generation.bbob_instances=1",
            "1,600,240 runs would need about 2 GB of memory, and this machine has 1 GB",
        ),
        ("benchmarking", "benchmarking.runs=1000", "Lower benchmarking.runs"),
    ],
)
def test_runs_that_cannot_fit_in_memory_are_refused(
    fresh, small_machine, pipelines, params, message
):
    assert message in fresh.error(pipelines, params)


def test_stored_problems_count_towards_the_memory_too(tmp_path, small_machine):
    study = Study(tmp_path)
    study.run("generation", params := "generation.with_few_components=200")
    assert "1,600,000 runs" in study.error("performance", f"{params},performance.runs=1000")


def test_a_missing_library_is_named_before_any_work(fresh, monkeypatch):
    def version(package, real=metadata.version):
        return real("no-such-package" if package == "nevergrad" else package)

    monkeypatch.setattr(metadata, "version", version)
    assert "`libraries` extra" in fresh.error(UP_TO_MODELING, "performance.engine=libraries")


@pytest.mark.parametrize("module", ["cocoex", "cocopp"])
def test_a_missing_coco_extra_is_named_before_any_work(fresh, monkeypatch, module):
    monkeypatch.setitem(sys.modules, module, None)
    message = fresh.error("benchmarking", "benchmarking.suite=bbob-boxed,benchmarking.cocopp=true")
    assert module in message
    assert "`coco` extra" in message


@pytest.mark.parametrize(
    ("pipelines", "message"),
    [
        ("feature_selection", "--pipelines generation,features\n"),
        ("shipping", "--pipelines generation,performance,features\n"),
        ("redraw", "which it cannot make. Looked in"),
    ],
)
def test_missing_inputs_are_named_with_what_makes_them(fresh, pipelines, message):
    assert message in fresh.error(pipelines, "shipped_dir=nowhere")


@pytest.mark.parametrize(
    ("setting", "package"),
    [("selector_study.peer_sizes=24", "asf"), ("advice.ngopt_problems=1", "nevergrad")],
)
def test_a_comparison_with_a_missing_package_is_refused(study, monkeypatch, setting, package):
    monkeypatch.setattr("bbselect.hooks.limits.find_spec", lambda name: None)
    assert f"pip install {package}" in study.error("selector_study", setting)


def test_a_folder_has_one_run_at_a_time_and_a_refused_run_frees_it(fresh):
    fresh.error("modeling")
    with exclusive(fresh.folder / "data"):
        assert "Another run is using" in fresh.error("generation")


@pytest.mark.parametrize("given", ["data/08_reporting/coco_results/level_0", "data"])
def test_results_are_not_loaded_from_a_folder_that_the_run_replaces(fresh, given):
    (earlier := fresh.folder / "data/08_reporting/coco_results/level_0").mkdir(parents=True)
    (earlier / "f1.info").touch()
    message = fresh.error("benchmarking", f"result_folders={given},benchmarking.algorithms=null")
    assert "f1.info, which this run would replace" in message
    assert earlier.is_dir()


@pytest.mark.parametrize("pipeline", ["performance", "features", "selector_study", "advice"])
def test_imported_problems_are_not_evaluated(tmp_path, pipeline):
    user = Study(tmp_path)
    (tmp_path / "table.csv").write_text("problem,size,a,b\np,1,2,3\nq,2,3,2\n")
    user.configure(own_data={"better": "higher", "performance": {"columns": ["a", "b"]}})
    user.run("own_data", "features_file=table.csv", "--nodes", "import_tables")
    assert "only have names" in user.error(pipeline, "features_file=table.csv")


def test_a_smaller_study_does_not_replace_the_shipped_one(study):
    study.run("shipping", "shipped_dir=shipped")
    file = study.folder / "shipped/problems.parquet"
    pd.concat([study.table("problems")] * 2).to_parquet(file)
    assert "would replace" in study.error("shipping", "shipped_dir=shipped")
