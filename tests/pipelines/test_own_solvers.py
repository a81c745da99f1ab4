"""Own solvers from YAML to results, through real processes."""

import shutil
import socket
from contextlib import ExitStack

import pandas as pd
import pytest
import yaml

from tests.libraries import HAS_MODCMA
from tests.processes import started, wait_until
from tests.studies import UP_TO_MODELING

SEARCH = """
import numpy as np

def solve(objective, dimension, budget, seed, scale):
    from parts.box import RADIUS
    for point in np.random.default_rng(seed).uniform(-RADIUS, RADIUS, (budget, dimension)):
        objective(scale * point)
"""
FAULTY = """
import os, re, signal

def raises(objective, dimension, budget, seed):
    raise KeyError("step")

def hangs(objective, dimension, budget, seed):
    re.match("(a+)+b", "a" * 99)  # holds the GIL

def crashes(objective, dimension, budget, seed):
    os.kill(os.getpid(), signal.SIGKILL)

def overshoots(objective, dimension, budget, seed):
    for _ in range(budget + 1):
        objective([1.0] * dimension)

def quits(objective, dimension, budget, seed):
    print("on standard output")
    objective([1.0] * dimension)
"""
MINE = {"function": "search:solve", "settings": {"scale": 0.5}}
SECOND_SET = {"method": "random", "size": 5, "repetition": 2}
FIRST_SET = SECOND_SET | {"repetition": 1}


@pytest.fixture
def user(study):
    (study.folder / "parts").mkdir()
    (study.folder / "parts/box.py").write_text("RADIUS = 5")
    (study.folder / "search.py").write_text(SEARCH)
    (study.folder / "faulty.py").write_text(FAULTY)
    return study


def rows_of(study, algorithm):
    return study.table("performance").query("algorithm == @algorithm")


def test_only_its_runs_are_computed_and_an_edit_makes_them_stale(user):
    before = user.shards()
    user.configure(performance={"solvers": {"mine": MINE}})
    assert "the solver mine is new" in user.error("modeling")
    user.run(UP_TO_MODELING)
    assert user.shards().items() > before.items()
    assert "mine" in user.table("portfolio_aocc")
    first = rows_of(user, "mine")["aocc"]

    (user.folder / "parts/box.py").write_text("RADIUS = 5  # of the box")
    user.run("modeling")
    (user.folder / "parts/box.py").write_text("RADIUS = 9")
    assert "the solver mine has changed" in user.error("modeling")
    user.run("performance")
    assert not rows_of(user, "mine")["aocc"].equals(first)
    assert not list(user.folder.rglob("__pycache__"))


TUNED = """
import importlib, json, os, sqlite3, subprocess, sys
import numpy as np, pyarrow.csv
sys.path.insert(0, "lib")
from helper import STEP

def solve(objective, dimension, budget, seed):
    radius = STEP * json.load(open("tuning.json"))["radius"]
    radius *= importlib.import_module("plugin").FACTOR
    if os.path.exists("optional.txt"):
        radius *= float(open("optional.txt").read())
    radius *= pyarrow.csv.read_csv("unheard.csv")[0][0].as_py()
    radius *= np.memmap("table.bin", np.uint8)[0] - ord("0")
    radius *= len(os.listdir("parts")) / 2
    with sqlite3.connect("log.db") as log:
        log.execute("create table if not exists runs (seed)")
        log.execute("insert into runs values (?)", [seed])
    subprocess.run(["sh", "simulate.sh"], check=True)
    radius *= float(open("output.txt").read().split()[0])
    with open("log.txt", "a+") as log:
        log.write("one more run")
    for point in np.random.default_rng(seed).uniform(-radius, radius, (budget, dimension)):
        objective(point)
"""


def test_an_edit_to_any_file_that_it_reads_makes_its_runs_stale(user):
    (user.folder / "lib").mkdir()
    files = {
        "lib/helper.py": "STEP = {}",
        "unheard.csv": "factor\n{}\n",
        "plugin.py": "FACTOR = {}",
        "tuning.json": '{{"radius": {}}}',
        "simulate.sh": "echo {} $$ > output.txt",
        "table.bin": "{}",
        "optional.txt": "{}",
    }
    for name in list(files)[:-1]:
        (user.folder / name).write_text(files[name].format(1))
    (user.folder / "tuned.py").write_text(TUNED)
    user.configure(performance={"solvers": {"mine": MINE, "tuned": {"function": "tuned:solve"}}})
    user.run("performance")
    first = user.shards()
    (user.folder / "lib/helper.py").write_text("STEP = 1  # as before")
    user.run("performance")
    assert user.shards() == first

    for name, text in files.items():
        before = rows_of(user, "tuned")["aocc"]
        (user.folder / name).write_text(text.format(2))
        assert f"{name} has changed" in user.error("instance_selection")
        user.run("performance")
        assert not rows_of(user, "tuned")["aocc"].equals(before), name
    (user.folder / "parts/more.txt").touch()
    assert "parts has changed" in user.error("instance_selection")
    rerun = user.shards().items() - first.items()
    tables = (pd.read_parquet(user.folder / "data/03_primary/runs" / name) for name, _ in rerun)
    assert set(pd.concat(tables)["algorithm"]) == {"tuned"}


@pytest.mark.parametrize("part", [["--only-missing-outputs"], ["--from-nodes", "gather_runs"]])
def test_benchmarking_in_part_keeps_no_runs_of_an_edited_solver(user, part):
    small = {"functions": [1], "dimensions": [2], "outlier_levels": [0], "budget_factor": 10}
    user.configure(benchmarking=small | {"algorithms": None, "solvers": {"mine": MINE}})
    user.run("benchmarking", "", "--to-outputs", "benchmark_runs")
    (user.folder / "parts/box.py").write_text("RADIUS = 9")
    assert "the solver mine has changed" in user.error("benchmarking", "", *part)


def members_of(study, method, size, repetition):
    sets = study.table("instance_sets")
    rows = sets.query("method == @method and size == @size and repetition == @repetition")
    return sorted(rows["problem"])


def test_a_solver_on_one_instance_set_runs_in_a_new_folder_in_one_go(user):
    sets = user.table("instance_sets")
    shutil.rmtree(user.folder / "data")
    user.configure(performance={"solvers": {"mine": MINE | {"only_on": SECOND_SET}}})
    user.run("__default__", "", "--to-outputs", "gap_closed")
    pd.testing.assert_frame_equal(user.table("instance_sets"), sets)
    assert sorted(rows_of(user, "mine")["problem"]) == members_of(user, **SECOND_SET)
    assert "mine" not in user.table("portfolio_aocc")
    user.run("modeling", "modeling.selector=regression")
    assert user.table("portfolio_aocc")["mine"].count() == SECOND_SET["size"]


def test_a_solver_on_one_instance_set_follows_that_set(user):
    user.configure(performance={"solvers": {"mine": MINE | {"only_on": SECOND_SET}}})
    user.run("performance")
    before = members_of(user, **SECOND_SET)
    assert sorted(rows_of(user, "mine")["problem"]) == before

    message = user.error("instance_selection", "instance_selection.seed=1")
    assert "instance_selection.seed was 0 and is 1" in message
    assert "--pipelines performance" in message
    user.run(UP_TO_MODELING, "instance_selection.seed=1")
    assert sorted(rows_of(user, "mine")["problem"]) == members_of(user, **SECOND_SET) != before

    user.configure(performance={"solvers": {"mine": MINE | {"only_on": FIRST_SET}}})
    assert "the solver mine has changed" in user.error("modeling", "instance_selection.seed=1")
    user.run(UP_TO_MODELING, "performance.solvers=null")
    assert rows_of(user, "mine").empty


def test_without_only_on_the_runs_need_no_features_and_no_sets(user):
    shutil.rmtree(user.folder / "data")
    user.configure(performance={"solvers": {"mine": MINE | {"only_on": SECOND_SET}}})
    assert "selected_features" in user.error("generation,performance")
    user.run("__default__", "performance.solvers=null", "--to-outputs", "performance")
    assert not list(user.folder.glob("data/0[45]*"))


@pytest.mark.parametrize(
    "change", [{"repetition": 3}, {"size": 6}, {"method": "greedy"}, {"method": "bbob"}]
)
def test_a_set_that_the_study_lacks_is_refused_before_any_work(user, change):
    shutil.rmtree(user.folder / "data")
    user.configure(performance={"solvers": {"mine": MINE | {"only_on": SECOND_SET | change}}})
    assert "instance_selection draws random 5 (1 to 2)" in user.error(UP_TO_MODELING)
    assert not list(user.folder.glob("data/0*"))


def test_redraw_runs_only_the_added_solver(user):
    user.run("shipping", "shipped_dir=shipped")
    shipped = user.table("performance")
    shutil.rmtree(user.folder / "data")
    user.configure(performance={"solvers": {"mine": MINE | {"only_on": SECOND_SET}}})
    user.run("redraw", "shipped_dir=shipped", "--to-outputs", "gap_closed")
    assert sorted(rows_of(user, "mine")["problem"]) == members_of(user, **SECOND_SET)
    assert set(
        pd.read_parquet(list(user.folder.glob("data/*/added_runs/*.parquet")))["algorithm"]
    ) == {"mine"}
    assert len(user.table("performance")) == len(shipped) + SECOND_SET["size"]
    user.run("modeling", "shipped_dir=shipped")
    assert "--pipelines redraw" in user.error("modeling", "shipped_dir=shipped,features.seed=1")


def test_failures_are_named_and_never_scored(user):
    causes = {
        "raises": f"KeyError: 'step' ({user.folder / 'faulty.py'}, line 5)",
        "hangs": "a run took longer than run_timeout",
        "crashes": "signal 9",
        "overshoots": "it asked for more than its 60 evaluations",
        "quits": "it returned after 1 of its 60 evaluations",
    }
    before = user.table("performance")
    solvers = {name: {"function": f"faulty:{name}"} for name in causes}
    user.configure(performance={"solvers": solvers | {"mine": MINE}, "run_timeout": 2})
    lines = user.error(UP_TO_MODELING).splitlines()
    reported = dict(line.split(" failed: ") for line in lines[:-1])
    assert all(cause in reported[name] for name, cause in causes.items()), reported
    pd.testing.assert_frame_equal(user.table("performance"), before)
    assert "runs was left unfinished" in user.error("modeling")

    kept = user.shards()
    user.configure(performance={"solvers": {"mine": MINE}})
    user.run("performance")
    assert user.shards() == kept
    assert len(rows_of(user, "mine")) == 12


def test_libraries_run_from_a_line_each(user):
    solvers = yaml.safe_load("""
        one-plus-one: {nevergrad: OnePlusOne}
        active-cma: {modcma: {active: true, sigma0: 1.0}}
        exp-de: {modde: {crossover: exp, F: [0.8]}}
        powell: {scipy: Powell, settings: {xtol: 1.0e-9}}
    """)
    if not HAS_MODCMA:
        del solvers["active-cma"]
    user.configure(performance={"solvers": solvers})
    user.run("performance")
    assert (user.table("performance").groupby("algorithm")["aocc"].mean()[list(solvers)] > 0).all()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def test_a_cluster_without_the_users_files_gives_the_local_results(user, tmp_path):
    user.configure(performance={"solvers": {"mine": MINE}})
    user.run("performance")
    local = {name: user.table(name) for name in ("performance", "features")}
    shutil.rmtree(user.folder / "data")
    (elsewhere := tmp_path / "elsewhere").mkdir()
    address = f"tcp://127.0.0.1:{free_port()}"
    common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    scheduler = ["-m", "distributed.cli.dask_scheduler", "--port", address.rpartition(":")[2]]
    worker = ["-m", "distributed.cli.dask_worker", address, "--nthreads", 2, "--no-nanny"]
    with ExitStack() as stack:
        log = tmp_path / "cluster.log"
        options = {"cwd": elsewhere, "stderr": stack.enter_context(log.open("ab"))}
        for command in (scheduler, worker, worker):
            stack.enter_context(started(*command, *common, **options))
        wait_until(lambda: log.read_text().count("Registered to") == 2)
        user.run("generation,performance,features", f"scheduler={address}")
    assert "Receive client connection" in log.read_text()
    for name, table in local.items():
        pd.testing.assert_frame_equal(user.table(name), table, check_exact=True)
    assert not any(elsewhere.iterdir())
