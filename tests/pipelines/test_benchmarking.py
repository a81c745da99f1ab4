from pathlib import Path

import ioh
import numpy as np
import pandas as pd
import pytest
import yaml
from asf.scenario.aslib_reader import read_aslib_scenario
from pydantic import ValidationError

from bbselect.assessment.comparison import Comparison
from bbselect.assessment.run_table import gather_runs, tabulate_ert
from bbselect.assessment.suite_descriptions import describe
from bbselect.datasets.folders import FolderDataset, write_nothing
from bbselect.datasets.result_folders import ResultFoldersDataset
from bbselect.errors import InputError
from bbselect.formats.logs.folders import read_result_folders
from bbselect.optimizers.registry import BASELINES
from bbselect.pipelines.benchmarking.nodes import (
    compose_page,
    export_benchmark,
    plan_runs,
    run_cocopp,
    unpack_coco_folders,
    write_sections,
)
from bbselect.pipelines.benchmarking.parameters import BenchmarkingParameters
from bbselect.problems.outliers import Outliers
from bbselect.problems.sampling import rescaled_bbob
from bbselect.reports.benchmarking.compare import compare
from bbselect.reports.page import drawings
from bbselect.running.benchmark import benchmark
from bbselect.running.targets import ALL_TARGETS
from tests.formats.logs import log_coco_suite, log_ioh_problems
from tests.pages import BLANK_FIGURE
from tests.shards import computed

BASE = Path(__file__).parents[2] / "conf/base/parameters_benchmarking.yml"
SMALL = {
    "functions": [1, 24],
    "instances": [1, 2],
    "dimensions": [2, 3],
    "algorithms": ["modcma", "BFGS"],
    "runs": 2,
    "budget_factor": 60,
    "outlier_levels": [0, 0.4],
}
NOTHING = pd.DataFrame()


def settings(**changes):
    base = yaml.safe_load(BASE.read_bytes())["benchmarking"]
    return BenchmarkingParameters(**base | SMALL | changes)


def shards_of(parameters, loaded=NOTHING):
    shards = plan_runs(parameters, loaded)
    return computed(shards) if shards else NOTHING


@pytest.fixture(scope="module")
def runs():
    return gather_runs(shards_of(settings(mixtures={3: 1})), NOTHING)


@pytest.fixture(scope="module")
def on_coco(tmp_path_factory):
    parameters = settings(
        suite="bbob", functions=[1], dimensions=[2], outlier_levels=[0.1], coco_results=True
    )
    shards, folder = shards_of(parameters), tmp_path_factory.mktemp("coco [results] ü")
    unpack_coco_folders(shards)(folder)
    return parameters, shards, folder


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"suite": "bbob-biobj"}, "modcma, BFGS cannot run on the bi-objective suite bbob-biobj"),
        ({"suite": "bbob-constrained"}, "Set benchmarking.algorithms to default"),
        ({"suite": "bbob-mixint"}, r"Set benchmarking.dimensions to some of these, such as \[5\]"),
        ({"algorithms": ["SPEA2"]}, "SPEA2 cannot run on the continuous suite ma-bbob"),
        (
            {"suite": "bbob-biobj", "algorithms": None, "solvers": {"mine": {"function": "a:b"}}},
            r"mine cannot run .* `handles: \[bi-objective\]`",
        ),
        ({"solvers": {"mine": {"scipy": "Powell", "handles": "constrained"}}}, "only a `function`"),
        ({"suite": "bbob-biobj", "algorithms": "default", "instances": [11]}, "no instance 11"),
        ({"suite": "bbob-nosy"}, "Did you mean 'bbob-noisy'"),
        ({"suite": "bbob-noisy"}, "no function 1, 24, only 101 to 130"),
        (
            {"suite": "bbob", "dimensions": [4], "cocopp": True},
            "no dimension 4, only 2, 3, 5, 10, 20, 40",
        ),
        ({"suite": "bbob", "mixtures": {2: 1}}, "only the suite ma-bbob"),
        ({"cocopp": True}, "needs runs on one of COCO's suites"),
        ({"targets": [0.5]}, "0.5 is not a target"),
        ({"algorithms": ["IPOP"]}, "Unknown algorithm"),
    ],
)
def test_impossible_settings_are_refused(changes, message):
    with pytest.raises(ValidationError, match=message):
        settings(**changes)


def test_there_must_be_something_to_show():
    with pytest.raises(InputError, match="result_folders"):
        plan_runs(settings(algorithms=None), NOTHING)


def test_an_unknown_focus_is_refused_before_any_run():
    with pytest.raises(InputError, match="Did you mean 'modcma'"):
        plan_runs(settings(comparison={"focus": "modcm"}), NOTHING)


def test_the_report_gives_the_answers_of_compare(runs):
    opening, *_ = write_sections(runs, settings(comparison={"focus": "BFGS"}), {})
    answers = [f"{it.question}\n{it.text}" for it in opening.blocks[:-1]]
    assert answers == str(compare(runs, focus="BFGS")).split("\n\n")
    assert len(answers) == 5


def test_the_runs_are_those_of_the_main_study(runs):
    rows = runs.query("dimension == 3 and function == 24 and instance == 2 and outlier_level > 0")
    alone = benchmark(rescaled_bbob(3, 24, 2), SMALL["algorithms"], 2, 60, outliers=Outliers(0.4))
    np.testing.assert_array_equal(rows["aocc"], alone["aocc"])


@pytest.mark.parametrize("suite", ["ma-bbob", "bbob"])
def test_a_new_level_costs_only_its_own_runs(suite):
    few, more, other = (
        {shard.key() for shard in plan_runs(settings(suite=suite, **changes), NOTHING)}
        for changes in ({"outlier_levels": [0.4]}, {}, {"good_outlier_share": 0.5})
    )
    assert few < more
    assert more - other == few


@pytest.mark.parametrize("suite", ["ma-bbob", "bbob"])
def test_an_own_solver_runs_under_its_name(suite):
    solvers = {"my $x_{ solver": {"scipy": "Powell"}}
    small = {"functions": [1], "dimensions": [2], "outlier_levels": [0]}
    table = shards_of(settings(suite=suite, algorithms=None, solvers=solvers, **small))
    assert table["algorithm"].tolist() == [*solvers] * 4
    assert (table["precision"] <= 1e-8).all()


def test_default_stands_for_the_baselines_of_each_suite():
    suites = ["cec2022", "bbob-constrained", "bbob-biobj"]
    parameters = settings(suite=suites, functions=[1], algorithms="default")
    names = [[it.name for it in parameters.algorithms_on(suite)] for suite in suites]
    assert names == [[*BASELINES[it]] for it in ("continuous", "constrained", "bi-objective")]
    own = {"SLSQP": {"scipy": "COBYLA"}}
    parameters = settings(suite="bbob-constrained", algorithms="default", solvers=own)
    assert [it.name for it in parameters.resolve()] == ["AL-CMA-ES", "ISRES", "SLSQP"]


def test_bbob_has_the_same_runs_with_and_without_cocos_folders(on_coco):
    parameters, shards, _ = on_coco
    without = shards_of(parameters.model_copy(update={"coco_results": False}))
    assert unpack_coco_folders(without) is write_nothing
    pd.testing.assert_frame_equal(without, shards.drop(columns="coco_files"))


def test_biobjective_functions_of_one_group_all_reach_cocos_folder(tmp_path):
    small = {"functions": [1, 2], "dimensions": [2], "outlier_levels": [0], "instances": [10, 11]}
    shards = shards_of(settings(suite="bbob-biobj", algorithms="NSGA-II", **small))
    unpack_coco_folders(shards)(tmp_path)
    ours, loaded = gather_runs(shards, NOTHING), read_result_folders(tmp_path)
    columns = ["function_name", "instance", *ALL_TARGETS.columns]
    assert ours[columns].to_numpy().tolist() == loaded[columns].to_numpy().tolist()
    assert ours["instance"].tolist() == [10] * 4
    targets = describe("bbob-biobj").targets
    assert set(targets.values) < set(tabulate_ert(ours)["target"])
    reached = ours[targets.columns].to_numpy()[:, :, None] <= np.arange(1, 121)
    np.testing.assert_allclose(ours["aocc"], reached.mean(axis=(1, 2)))
    assert Comparison(loaded, "bbob-biobj").aocc.means.item() == pytest.approx(reached.mean())


def test_the_report_draws_every_view_and_says_never(runs):
    sections = write_sections(runs, settings(), {})
    figures = {name: draw() for name, draw in drawings(sections).items()}
    views = ("ecdf_groups", "ecdf_functions", "convergence", "ert", "precision")
    assert set(figures) == {
        *("outliers_aocc", "outliers_wins", "outliers_ecdf_2d", "outliers_ecdf_3d"),
        *(f"ma-bbob_{view}_{d}d" for view in views for d in (2, 3)),
        *("ma-bbob_scaling", "ma-bbob_f1", "ma-bbob_f24", "ma-bbob_f3000"),
    }
    titles = [panel.get_title() for panel in figures["ma-bbob_ert_2d"].axes]
    assert titles == ["f1 Sphere", "f24 LunacekBiRastrigin", "k03-0000"]
    page = compose_page(sections, dict.fromkeys(figures, BLANK_FIGURE), settings())
    assert "never (0/4)" in page
    assert "MA-BBOB rescales" in page
    ert = tabulate_ert(runs)
    assert (np.isinf(ert["ert"]) == (ert["success_rate"] == 0)).all()


def test_the_export_keeps_the_levels_apart_and_a_problem_in_one_fold(runs, tmp_path):
    export_benchmark(runs, settings(export=True))(tmp_path)
    names = read_result_folders(tmp_path / "iohanalyzer")["algorithm"].value_counts().to_dict()
    assert names == dict.fromkeys(
        ["BFGS", "modcma", "BFGS_outliers_0p4", "modcma_outliers_0p4"], 20
    )
    features, scores, _, folds, *_ = read_aslib_scenario(str(tmp_path / "aslib/ma-bbob_2d"))
    rows = runs.query("dimension == 2 and function == 1 and instance == 2 and outlier_level > 0")
    assert scores.loc["f1-i2@0.4"].tolist() == pytest.approx(
        rows.groupby("algorithm")["aocc"].mean().tolist()
    )
    assert features.loc["f1-i2@0.4", ["group_separable", "outlier_level"]].tolist() == [1, 0.4]
    assert (folds.groupby(folds.index.str.split("@").str[0])["fold"].nunique() == 1).all()


def test_loaded_results_stand_beside_ours_or_alone(on_coco):
    parameters, shards, folder = on_coco
    loaded = read_result_folders(folder).replace({"algorithm": {"BFGS_outliers_0p1": "BFGS"}})
    together = gather_runs(shards, loaded)
    ert = tabulate_ert(together).pivot(index="log_target", columns="algorithm", values="ert")
    assert ert["BFGS"].equals(ert["BFGS (loaded)"])
    assert ert["modcma"].equals(ert["modcma_outliers_0p1"])
    alone = gather_runs(shards_of(settings(algorithms=None), loaded), loaded)
    for table in together, alone:
        assert "bbob_ert_2d" in drawings(write_sections(table, parameters, {}))


def page_of(runs, parameters):
    sections = write_sections(runs, parameters, {})
    return compose_page(sections, dict.fromkeys(drawings(sections), BLANK_FIGURE), parameters)


def test_a_report_of_loaded_results_alone_describes_only_those(tmp_path):
    log_coco_suite(tmp_path / "earlier", "bbob-constrained")
    parameters, loaded = settings(algorithms=None), read_result_folders(tmp_path)
    page = page_of(gather_runs(shards_of(parameters, loaded), loaded), parameters)
    for absent in "Our runs", "outlier", "ma-bbob", "benchmarking.budget_factor":
        assert absent not in page
    for present in "no optimizer was run", str(tmp_path / "earlier"), "those of g":
        assert present in page


def test_loaded_results_can_be_exported_and_loaded_again(tmp_path):
    log_coco_suite(tmp_path / "in/biobj", "bbob-biobj")
    problem = ioh.wrap_problem(lambda x: float(np.dot(x, x)) - 7, "sunken", dimension=2)
    log_ioh_problems(tmp_path / "in/own", [problem], optimum=np.zeros(2))
    loaded = read_result_folders(tmp_path / "in", optima={"sunken": -7})
    export_benchmark(gather_runs(NOTHING, loaded), settings(export=True))(tmp_path / "out")
    again = read_result_folders(tmp_path / "out")
    pd.testing.assert_frame_equal(again.drop(columns="source"), loaded.drop(columns="source"))
    assert again["hit_zero"].notna().tolist() == (again["suite"] == "bbob-biobj").tolist()


def test_a_result_folder_may_lie_under_the_home_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "exdata").mkdir()
    with pytest.raises(Exception, match="exdata holds no file named"):
        ResultFoldersDataset("~/exdata").load()


def test_cocopp_makes_its_pages_without_the_users_cache(on_coco, tmp_path, monkeypatch):
    parameters, _, folder = on_coco
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    run_cocopp(folder, parameters.model_copy(update={"cocopp": True}))(tmp_path)
    assert (tmp_path / "level_0.1/index.html").is_file()
    assert list(tmp_path.rglob("pprldmany*.svg"))
    assert not (tmp_path / "cache/cocopp").exists()


def test_a_folder_is_replaced_whole_or_not_at_all(tmp_path):
    dataset = FolderDataset(str(tmp_path / "out"))
    for name in ("old", "new"):
        dataset.save(lambda folder, name=name: (folder / name).touch())
    with pytest.raises(Exception, match="No such file or directory"):
        dataset.save(lambda folder: (folder / "missing/file").touch())
    assert [path.name for path in tmp_path.glob("*/*")] == ["new"]
    dataset.save(write_nothing)
    assert not any(path.is_dir() for path in tmp_path.iterdir())
