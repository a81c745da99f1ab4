"""What cocoex and ioh log is read as it was run, or refused by name."""

import json
import re
import shutil
import subprocess
import sys
import tarfile
from importlib.util import find_spec
from pathlib import Path

import ioh
import iohinspector
import numpy as np
import pandas as pd
import pytest

from bbselect.assessment.comparison import ALL_FUNCTIONS, Comparison
from bbselect.assessment.runtimes import Trials
from bbselect.datasets.result_folders import ResultFoldersDataset
from bbselect.errors import InputError
from bbselect.formats.logs.folders import read_result_folders
from bbselect.running.targets import HITTING_TIME_COLUMNS, TARGETS
from tests.formats.logs import (
    FAST,
    SLOW,
    STEPS,
    hitting_times_on_sphere,
    ioh_logger,
    log_coco,
    log_coco_suite,
    log_ioh,
    log_ioh_problems,
)

MEASURES = ["evaluations", *HITTING_TIME_COLUMNS]
COCOPP_RUNTIMES = """
import sys, numpy
from bbselect.running.targets import TARGETS
from bbselect.formats.cocopp import import_offline
cocopp = import_offline()
cocopp.genericsettings.balance_instances = False
for folder in sys.argv[1:]:
    cocopp.testbedsettings.reset_current_testbed()
    data = sorted(cocopp.pproc.DataSetList([folder]), key=lambda it: (it.funcId, it.dim))
    rows = [numpy.c_[it.maxevals, numpy.transpose(it.detEvals(TARGETS))] for it in data]
    numpy.save(folder, numpy.nan_to_num(numpy.vstack(rows), nan=numpy.inf))
"""


@pytest.fixture(params=[log_coco, log_ioh])
def log(request):
    return request.param


def only(folder, pattern):
    (file,) = folder.rglob(pattern)
    return file


def index_files(folder):
    return sorted([*folder.rglob("*.info"), *folder.rglob("*.json")])


def own_function(name, least):
    return ioh.wrap_problem(lambda x: float(np.dot(x, x)) + least, name, dimension=2)


@pytest.mark.parametrize("pace", [FAST, SLOW])
def test_runs_load_as_they_were_run_from_any_path(tmp_path, log, pace):
    log(tmp_path / "plain", pace)
    folder = (tmp_path / "plain").rename(tmp_path / "Läufe [1] *")
    runs = read_result_folders(folder)
    np.testing.assert_array_equal(runs[MEASURES], [[STEPS, *hitting_times_on_sphere(pace)]] * 2)
    labels = runs[["suite", "function_name", "instance", "source"]].to_numpy().tolist()
    assert labels == [["bbob", "Sphere", instance, str(folder)] for instance in (1, 2)]


def test_cocopp_finds_the_same_runtimes_in_each_format(tmp_path):
    suites = ["bbob", "bbob-noisy", "bbob-constrained", "bbob-mixint", "bbob-biobj"]
    for suite in suites:
        log_coco_suite(tmp_path / suite, suite)
    shipped = Path(find_spec("cocopp").origin).with_name("refalgs") / "best2009-bbob.tar.gz"
    with tarfile.open(shipped) as archive:
        archive.extractall(tmp_path / "old", filter="data")
    folders = [tmp_path / name for name in [*suites, "old"]]
    subprocess.run([sys.executable, "-c", COCOPP_RUNTIMES, *folders], cwd=tmp_path, check=True)
    for folder in folders:
        runs = read_result_folders(folder).sort_values(["function", "dimension"], kind="stable")
        theirs = np.load(folder.with_suffix(".npy"))
        np.testing.assert_array_equal(runs[MEASURES], theirs, folder.name)
        assert np.isfinite(theirs[:, 1:]).any()


def test_iohinspector_finds_the_same_ert(tmp_path):
    log_ioh(tmp_path / "a", 0.3, functions=[1, 8, 21])
    manager = iohinspector.DataManager()
    manager.add_folder(str(tmp_path))
    nudge = 1 + 1e-9  # so that its own 50 targets round to above ours
    theirs = iohinspector.metrics.aggregate_running_time(
        manager.load(include_meta_data=True),
        free_vars=["function_id"],
        f_min=TARGETS[-1] * nudge,
        f_max=TARGETS[1] * nudge,
        eval_max=STEPS,
    ).pivot(index="function_id", columns="raw_y", values="ERT")
    ours = Trials.of(read_result_folders(tmp_path), "function").expected_runtimes()
    np.testing.assert_allclose(ours[:, :0:-1], theirs)


def test_a_folder_counts_once_however_it_is_reached(tmp_path, log):
    log(tmp_path / "all/a")
    (tmp_path / "link").symlink_to(tmp_path / "all")
    (tmp_path / "all/loop").symlink_to(tmp_path / "all")
    shutil.copytree(tmp_path / "all/a", tmp_path / "all/.ipynb_checkpoints")
    once = read_result_folders(tmp_path / "all")
    again = [tmp_path / name for name in ("all/a", "all", "all/a/..", "link")]
    assert len(once) == 2
    pd.testing.assert_frame_equal(read_result_folders(*again), once)


def test_a_linked_folder_is_read(tmp_path, log):
    log(tmp_path / "chosen/a", name="a")
    log(tmp_path / "b", name="b")
    (tmp_path / "chosen/b").symlink_to(tmp_path / "b")
    assert set(read_result_folders(tmp_path / "chosen")["algorithm"]) == {"a", "b"}


def test_files_from_windows_load_the_same(tmp_path, log):
    log(tmp_path / "a")
    clean = read_result_folders(tmp_path)
    for file in tmp_path.rglob("*.*"):
        text = file.read_text().replace("/", "\\\\" if file.suffix == ".json" else "\\")
        file.write_text(text.rstrip(), encoding="utf-8-sig", newline="\r\n")
    pd.testing.assert_frame_equal(read_result_folders(tmp_path), clean)


def test_cocos_suites_stay_apart_and_have_their_own_names_and_groups(tmp_path):
    kin = {"bbob": "f2 Ellipsoid", "bbob-boxed": "f2 Ellipsoid", "bbob-largescale": "f2 Ellipsoid"}
    kin["bbob-noisy"] = "f102 Sphere-uniform"
    kin["bbob-mixint"] = "f2 Ellipsoid"
    others = {"bbob-constrained": "f2 Sphere m=3", "bbob-biobj": "f2 Sphere/Ellipsoid"}
    for suite in kin | others:
        log_coco_suite(tmp_path / suite, suite, function=2)
    runs = read_result_folders(tmp_path)
    assert runs["suite"].value_counts().to_dict() == dict.fromkeys(kin | others, 2)
    for suite, rows in runs.groupby("suite"):
        groups = Comparison(rows, suite).groups
        assert groups[ALL_FUNCTIONS] == [(kin | others)[suite]]
        assert len(groups) >= 2


def test_iohs_suites_stay_apart_though_it_does_not_log_them(tmp_path):
    problems = {
        "bbob": [ioh.get_problem(f, 1, 2) for f in (1, 5)],
        "sbox": [ioh.get_problem(f, 1, 2, ioh.ProblemClass.SBOX) for f in (1, 5)],
        "cec2022": [ioh.get_problem(1001, 1, 10, ioh.ProblemClass.CEC2022)],
        "many-affine": [ioh.problem.ManyAffine(1, 2)],
    }
    for suite, members in problems.items():
        log_ioh_problems(tmp_path / suite, members)
    runs = read_result_folders(tmp_path)
    assert runs["suite"].tolist() == [Path(source).name for source in runs["source"]]
    assert (runs["precision"] < 1e-8).all()


@pytest.mark.parametrize("least", [-60, 0, 5])
def test_a_plain_value_needs_the_optimum_to_become_a_precision(tmp_path, least):
    log_ioh_problems(tmp_path / "a", [own_function("shifted", least)], optimum=np.zeros(2))
    with pytest.raises(InputError, match=r"plain values of the function 'shifted'.*result_optima"):
        read_result_folders(tmp_path)
    with pytest.raises(InputError, match=f"below {least + 1}, the least value of shifted"):
        read_result_folders(tmp_path, optima={"shifted": least + 1})
    runs = ResultFoldersDataset(str(tmp_path), {"shifted": least}).load()
    assert runs[HITTING_TIME_COLUMNS].iloc[0].tolist() == hitting_times_on_sphere(FAST)


def test_own_functions_are_known_by_name_and_not_by_number(tmp_path):
    for folder, (name, number) in enumerate([("bowl", 1121), ("pit", 1121), ("bowl", 1122)]):
        problem = own_function(name, 0)
        problem.set_id(number)
        log_ioh_problems(
            tmp_path / f"{folder}", [problem], optimum=np.zeros(2), algorithm_name=f"{folder}"
        )
    runs = read_result_folders(tmp_path, optima={"bowl": 0, "pit": 0})
    assert runs["function"].tolist() == [1, 2, 1]


@pytest.mark.parametrize("optima", [0, {"a": "low"}, {"a": np.nan}])
def test_optima_must_be_numbers_by_name(tmp_path, optima):
    with pytest.raises(Exception, match="result_optima must give"):
        ResultFoldersDataset(str(tmp_path), optima).load()


def test_a_negative_value_is_no_precision(tmp_path, log):
    log(tmp_path / "a")
    file = only(tmp_path, "*.dat")
    file.write_text(re.sub(r"\+8\.1\d*e-01|0\.8100000000", "-60", file.read_text()))
    with pytest.raises(InputError, match="holds the value -60"):
        read_result_folders(tmp_path)


def test_a_missing_file_is_named(tmp_path, log):
    log(tmp_path / "a", functions=[1, 2])
    data = only(tmp_path, "*f2_DIM2.dat")
    for lost in data, index_files(tmp_path)[1]:
        content = lost.read_bytes()
        lost.unlink()
        with pytest.raises(InputError, match=f"{data.name}.* missing"):
            read_result_folders(tmp_path)
        lost.write_bytes(content)


@pytest.mark.parametrize("pace", [0.3, SLOW])
def test_a_file_cut_at_any_byte_is_named_or_has_lost_nothing(tmp_path, log, pace):
    log(tmp_path / "a", pace)
    whole = read_result_folders(tmp_path)[MEASURES]
    for file in only(tmp_path, "*.dat"), *index_files(tmp_path):
        content = file.read_bytes()
        for size in {*range(0, len(content), 7), *range(len(content))[-150:]}:
            file.write_bytes(content[:size])
            try:
                outcome = read_result_folders(tmp_path)[MEASURES].equals(whole)
            except InputError as error:
                outcome = file.name in str(error)
            assert outcome, content[:size]
        file.write_bytes(content)


def test_cocos_early_format_takes_a_runs_end_from_the_second_file(tmp_path):
    (tmp_path / "f.info").write_text(
        "funcId = 101, DIM = 2, Precision = 1.000e-008, algId = 'a, b'\n% c\nf.dat, 1:90|4.5e-001\n"
    )
    (tmp_path / "f.dat").write_text("% run\n1 7e+001 7e+001 0 0\n30 5e-001 5e-001 0 0\n")
    (tmp_path / "f.tdat").write_text("% run\n1 7e+001 7e+001 0 0\n90 3e+000 4.5e-001 0 0\n")
    (run,) = read_result_folders(tmp_path).to_dict("records")
    assert (run["suite"], run["algorithm"]) == ("bbob-noisy", "a, b")
    assert (run["evaluations"], run["precision"], run["hit_+0.0"]) == (90, 0.45, 30)


def test_zero_evals_are_taken_from_the_data(tmp_path):
    log_ioh(tmp_path / "a")
    clean = read_result_folders(tmp_path)
    file = only(tmp_path, "*.json")
    index = json.loads(file.read_text())
    for run in index["scenarios"][0]["runs"]:
        run["evals"] = 0
    file.write_text(json.dumps(index))
    pd.testing.assert_frame_equal(read_result_folders(tmp_path), clean)


def test_attributes_that_are_none_or_not_finite_lose_no_row(tmp_path):
    class Algorithm:
        sigma, rate, limit = None, np.nan, -np.inf

    algorithm, problem = Algorithm(), ioh.get_problem(1, 1, 2)
    logger = ioh_logger(tmp_path / "a", algorithm_name="inf")
    logger.watch(algorithm, "sigma")
    logger.add_run_attributes(algorithm, ["rate", "limit"])
    problem.attach_logger(logger)
    for step in 3, 0.5:
        problem(problem.optimum.x + np.array([step, 0]))
    logger.close()
    assert "None" in only(tmp_path, "*.dat").read_text()
    (run,) = read_result_folders(tmp_path).to_dict("records")
    assert (run["algorithm"], run["hit_+1.0"], run["hit_+0.0"]) == ("inf", 1, 2)


def test_logs_that_start_late_keep_all_their_runs(tmp_path):
    """The second run never improves at a logged evaluation, so ioh leaves it out of its index."""
    trigger = ioh.logger.trigger.Each(2)  # ioh crashes unless Python keeps it alive
    logger = ioh_logger(tmp_path / "a", triggers=[trigger])
    for instance, steps in enumerate([(3, 2, 2, 0.5), (2, 3, 3, 3), (3, 0.5, 3, 3)], 1):
        problem = ioh.get_problem(1, instance, 2)
        problem.attach_logger(logger)
        for step in steps:
            problem(problem.optimum.x + np.array([step, 0]))
        problem.reset()
    logger.close()
    runs = read_result_folders(tmp_path)
    columns = runs[["instance", "evaluations", "hit_+0.0"]].to_numpy().tolist()
    assert columns == [[1, 4, 4], [-1, 4, np.inf], [3, 4, 2]]
    assert runs["skips_improvements"].all()


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        (
            "IOHprofiler_f1.info",
            'suite = "BBOB", funcId = 1, DIM = 2, maximization = "F", algId = "a"\n%\nf.dat, 1:9|1',
            "old format of IOHprofiler",
        ),
        ("notes.info", "ran on Monday", "Line 1 of .*notes.info is not a line of COCO's"),
        ("IOHprofiler_f1.json", "{}", "is not an index file of ioh"),
    ],
)
def test_other_formats_are_refused(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        read_result_folders(tmp_path)


def test_a_maximised_function_is_refused(tmp_path):
    problem = ioh.wrap_problem(sum, "hill", dimension=2, optimization_type=ioh.OptimizationType.MAX)
    log_ioh_problems(tmp_path / "a", [problem], optimum=np.zeros(2))
    with pytest.raises(InputError, match="maximised"):
        read_result_folders(tmp_path)
