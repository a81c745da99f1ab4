"""What the user reads when a shard fails, or when a run is stopped."""

import logging
import os
import signal
import socket
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import harmonic_mean

import pandas as pd
import pytest
from rich.live import Live

from bbselect.errors import check_whole
from bbselect.subprocesses import end_processes, run_in_subprocess
from bbselect.workflow.cluster import close_clusters
from bbselect.workflow.execution import Shard, ShardError, compute
from bbselect.workflow.progress_bar import progress_bar
from tests.commands import write_conf
from tests.processes import started, wait_until

SLEEPER = """
import pathlib, time
def solve(objective, dimension, budget, seed):
    pathlib.Path("began").touch()
    time.sleep(600)
"""


@pytest.fixture(scope="module", autouse=True)
def _no_process_is_left():
    yield
    close_clusters()
    end_processes()


@pytest.mark.parametrize(
    ("workers", "in_subprocess"),
    [(1, False), (1, True), (2, False)],
    ids=["here", "in a subprocess", "on Dask"],
)
def test_only_a_programming_error_shows_its_traceback(workers, in_subprocess, caplog, monkeypatch):
    # Dask silences this logger's handlers, and pytest's own is among them after an earlier run.
    monkeypatch.setattr(logging.getLogger("distributed"), "handlers", [])

    def log_of(job, message):
        caplog.clear()
        shard = Shard("toy", partial(run_in_subprocess, job) if in_subprocess else job)
        with pytest.raises(ShardError, match=f"toy failed: {message}.*\nThe rest of table"):
            pd.concat(dict(compute({"key": shard}, "table", workers, None)))
        return caplog.messages[-1]

    assert ", in harmonic_mean\n" in log_of(partial(harmonic_mean, []), "StatisticsError")
    assert "\n" not in log_of(partial(check_whole, "runs", 0, 1), "runs must be")


def test_bars_of_several_threads_share_one_display(monkeypatch):
    starts, both_are_open = [], threading.Barrier(2)
    monkeypatch.setattr(Live, "start", lambda live, refresh: starts.append(live))

    def show(title):
        with progress_bar(title, 1) as advance:
            both_are_open.wait(60)
            advance(1)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(show, "ab"))
    assert len(starts) == 1


def last_words(folder, params, stop):
    """What a run prints after its progress bar, if it is stopped in the middle of a shard."""
    (folder / "sleeper.py").write_text(SLEEPER)
    mine = {"algorithms": None, "solvers": {"mine": {"function": "sleeper:solve"}}}
    write_conf(folder, "local", parameters={"benchmarking": mine})
    command = ("-c", "from bbselect.cli import main; main()", "run", "--env=smoke")
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with started(
        *command, "--pipelines=benchmarking", f"--params={params}", cwd=folder, **options
    ) as run:
        wait_until((folder / "began").exists)
        stop(run)
        printed = run.communicate(timeout=120)[0]
    assert run.returncode == 1
    assert "Traceback" not in printed
    return printed.partition("left, after")[2].partition("\n")[2].strip()


def test_ctrl_c_with_workers_gives_one_line(tmp_path):
    words = last_words(tmp_path, "workers=2", lambda run: os.killpg(run.pid, signal.SIGINT))
    assert words == "Aborted!"


def test_a_dead_scheduler_gives_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address = f"tcp://127.0.0.1:{port}"
    local = ("--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0")
    with (
        started("-m", "dask", "scheduler", f"--port={port}", *local, cwd=tmp_path) as scheduler,
        started("-m", "dask", "worker", address, "--no-nanny", *local, cwd=tmp_path),
    ):
        words = last_words(tmp_path, f"scheduler={address}", lambda _: scheduler.kill())
    assert words == "Error: The Dask scheduler is gone. Run again to compute what is missing."
