"""Two algorithms are never pooled, and one that was logged in parts stays one."""

from pathlib import Path

import pytest
from hypothesis import given, reject
from hypothesis import strategies as st
from numpy import inf

from bbselect.errors import InputError
from bbselect.formats.logs.algorithm_names import name_algorithms
from bbselect.formats.logs.common import LoggedRun
from bbselect.formats.logs.folders import read_result_folders
from tests.formats.logs import FAST, SLOW, final_erts, log_coco, log_ioh

FAST_ERT = 5  # (0.9 * 0.1**4)**2 is the first value below 1e-8


@pytest.fixture(params=[log_coco, log_ioh])
def log(request):
    return request.param


@pytest.fixture(params=["walker", None])
def name(request):
    return request.param


def erts_by_folder(*folders):
    erts = final_erts(read_result_folders(*folders))
    return {name.partition(" (")[2].rstrip(")"): ert for name, ert in erts.items()}


@pytest.mark.parametrize(
    ("fast", "slow"),
    [
        ("fast", "slow"),
        ("run", "run-0001"),
        ("batch4", "batch8"),
        ("de_f5", "de_f9"),
        ("a/x", "b/x"),
    ],
)
def test_namesakes_on_the_same_problems_are_two_algorithms(tmp_path, log, name, fast, slow):
    log(tmp_path / fast, FAST, name)
    log(tmp_path / slow, SLOW, name, instances=(2, 3))
    expected = {fast: FAST_ERT, slow: inf}
    assert erts_by_folder(tmp_path) == expected
    assert erts_by_folder(tmp_path / fast, tmp_path / slow) == expected


@pytest.mark.parametrize(
    "parts",
    [
        {"batch1": {"instances": [1]}, "batch2": {"instances": [2]}},
        {"a1": {"instances": [1], "info": "batch 1"}, "a2": {"instances": [2], "info": "batch 2"}},
        {"x_batch001of2": {"instances": [1]}, "x_batch002of2": {"instances": [1]}},
        {"x": {"instances": [1]}, "x-0001": {"instances": [2]}},
        {"2d": {"dimension": 2, "info": "6 points"}, "10d": {"dimension": 10, "info": "10 points"}},
        {"f1": {"functions": [1]}, "f2": {"functions": [2]}},
    ],
)
def test_an_experiment_in_parts_is_one_algorithm(tmp_path, log, name, parts):
    for folder, options in parts.items():
        log(tmp_path / folder, name=name, **options)
    for folders in [tmp_path], [tmp_path / folder for folder in parts]:
        runs = read_result_folders(*folders)
        assert (runs["algorithm"].nunique(), runs["source"].nunique()) == (1, 2)


@pytest.mark.parametrize(
    "layout", ["{a}/batch{i}", "{a}_batch{i}of2", "{a}_batch{i}", "i{i}/{a}", "{a}/run-{i}"]
)
@pytest.mark.parametrize("folders", [("cma", "de"), ("sigma1", "sigma2")])
def test_two_experiments_in_parts_are_two_algorithms(tmp_path, name, layout, folders):
    for folder, pace in zip(folders, (FAST, SLOW), strict=True):
        for instance in 1, 2:
            log_coco(
                tmp_path / layout.format(a=folder, i=instance), pace, name, instances=[instance]
            )
    runs = read_result_folders(tmp_path)
    assert list(final_erts(runs).values()) == [FAST_ERT, inf]
    assert runs["algorithm"].value_counts().tolist() == [2, 2]


@pytest.mark.parametrize(
    ("name", "infos", "is_listed_apart"),
    [(None, ("", ""), False), ("walker", ("a", "b"), False), ("walker", ("", ""), True)],
)
def test_other_instances_do_not_make_two_algorithms_one(
    tmp_path, log, name, infos, is_listed_apart
):
    log(tmp_path / "fast", FAST, name, infos[0], instances=[1])
    log(tmp_path / "slow", SLOW, name, infos[1], instances=[2])
    folders = tmp_path.iterdir() if is_listed_apart else [tmp_path]
    assert erts_by_folder(*folders) == {"fast": FAST_ERT, "slow": inf}


@pytest.mark.parametrize("folders", [("sigma1", "sigma2"), ("pop-10", "pop-20"), ("a/1", "a/2")])
def test_unnamed_logs_whose_folders_differ_in_a_setting_are_not_pooled(tmp_path, log, folders):
    for n, (folder, pace) in enumerate(zip(folders, (FAST, SLOW), strict=True), 1):
        log(tmp_path / "instances" / folder, pace, instances=[n])
        log(tmp_path / "functions" / folder, pace, functions=[n])
    assert list(erts_by_folder(tmp_path / "instances").values()) == [FAST_ERT, inf]
    with pytest.raises(InputError, match="may be of one algorithm or of several"):
        read_result_folders(tmp_path / "functions")


def test_two_descriptions_of_the_same_problems_in_one_folder_are_two_algorithms(tmp_path):
    log_coco(tmp_path / "a", FAST, info="fast")
    log_coco(tmp_path / "b", SLOW, info="slow")
    (tmp_path / "b/data_f1").rename(tmp_path / "a/more")
    entry = (tmp_path / "b/bbobexp_f1.info").read_text().replace("data_f1", "more")
    with (tmp_path / "a/bbobexp_f1.info").open("a") as index:
        index.write(f"\n{entry}")
    assert erts_by_folder(tmp_path / "a") == {"fast": FAST_ERT, "slow": inf}


def test_parts_that_cannot_be_matched_are_refused(tmp_path, log):
    for number, function in enumerate([1, 2, 1, 2]):
        log(tmp_path / f"run-{number}", name="walker", functions=[function])
    with pytest.raises(InputError, match="unclear which belong together"):
        read_result_folders(tmp_path)


def test_unnamed_logs_without_a_common_function_are_refused_unless_listed_apart(tmp_path, log):
    log(tmp_path / "cma", dimension=2)
    log(tmp_path / "de", dimension=3)
    with pytest.raises(InputError, match="may be of one algorithm or of several"):
        read_result_folders(tmp_path)
    assert erts_by_folder(*tmp_path.iterdir()).keys() == {"cma", "de"}


def test_a_new_name_is_not_one_that_a_log_has(tmp_path):
    for folder, name in {"a": "x", "b": "x", "c": "x (a)"}.items():
        log_ioh(tmp_path / folder, name=name)
    assert set(read_result_folders(tmp_path)["algorithm"]) == {"x (a, 2)", "x (b)", "x (a)"}


FOLDERS = st.lists(st.sampled_from(["a", "b", "a-1", "2d", "f1", "batch1"]), min_size=1, max_size=3)
PROBLEMS = st.sets(st.tuples(st.integers(1, 2), st.integers(1, 2)), min_size=1)


@given(st.dictionaries(FOLDERS.map("/".join), PROBLEMS, min_size=2), st.sampled_from(["ALG", "x"]))
def test_in_any_layout_no_run_is_lost_and_no_algorithm_has_a_problem_twice(layout, name):
    runs = [
        LoggedRun(Path("/", folder, "i"), Path(), "bbob", name, "", 2, f, "", instance, 1, 1, None)
        for folder, problems in layout.items()
        for f, instance in problems
    ]
    try:
        named = name_algorithms(runs, {run.index_file: Path("/") for run in runs})
    except InputError:
        reject()
    assert len({(run.algorithm, run.function, run.instance) for run in named}) == len(runs)
