"""Disturb real runs. The next one must give the undisturbed table, and compute only the rest."""

import os
import resource
import shutil
import signal
import subprocess
from contextlib import contextmanager
from functools import partial

import pandas as pd
import psutil
import pytest
from kedro.io import DatasetError

from bbselect.datasets.shards import ShardDataset
from bbselect.errors import InputError
from bbselect.workflow import execution
from bbselect.workflow.storage import exclusive, read_record, write_record
from tests.datasets import toy_run
from tests.processes import has_ended, started, wait_until

EVERY = set(range(toy_run.COUNT))


def dataset(folder, workers=1):
    return ShardDataset(str(folder / "table"), workers)


def stored(folder):
    return {int(file.stem, 16) for file in folder.glob("table/*.parquet")}


def traces(folder):
    """The number of each shard that was begun, and the process that began it."""
    return [tuple(map(int, file.name.split("-"))) for file in folder.glob("started/*")]


def resume(folder):
    """The shards that the next run computes."""
    shutil.rmtree(folder / "started", ignore_errors=True)
    (folder / "hold").unlink(missing_ok=True)
    toy_run.main(folder, 1)
    pd.testing.assert_frame_equal(dataset(folder).load(), toy_run.whole())
    return {number for number, _ in traces(folder)}


@contextmanager
def held_run(folder, workers):
    """A run that has stored some shards, and whose workers are all in the middle of others."""
    (folder / "hold").touch()
    (folder / "project").mkdir()
    with started(toy_run.__file__, folder, workers, cwd=folder / "project") as run:
        wait_until(lambda: sum(number in toy_run.HELD for number, _ in traces(folder)) == workers)
        wait_until(lambda: stored(folder))
        yield run
    assert not any((folder / "project").iterdir())


@pytest.mark.parametrize(
    ("workers", "stop"),
    [
        (2, lambda run: run.kill()),
        (2, lambda run: os.killpg(run.pid, signal.SIGINT)),
        (1, lambda run: os.killpg(run.pid, signal.SIGINT)),
    ],
    ids=["kill -9", "Ctrl-C", "Ctrl-C without workers"],
)
def test_a_stopped_run_takes_its_workers_and_its_lock_along_and_resumes(tmp_path, workers, stop):
    with held_run(tmp_path, workers) as run:
        children = psutil.Process(run.pid).children(recursive=True)
        with pytest.raises(InputError, match="Another run is using"), exclusive(tmp_path):
            pass
        stop(run)
        assert run.wait(60) != 0
        wait_until(lambda: all(map(has_ended, children)))
    kept = stored(tmp_path)
    assert not dataset(tmp_path).exists()
    assert resume(tmp_path) == EVERY - kept


def test_local_workers_listen_on_loopback_and_a_killed_one_is_replaced(tmp_path):
    with held_run(tmp_path, 2) as run:
        parent = psutil.Process(run.pid)
        sockets = [s for p in (parent, *parent.children()) for s in p.net_connections()]
        assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
        lost, worker = max(traces(tmp_path), key=lambda trace: trace[0] in toy_run.HELD)
        os.kill(worker, signal.SIGKILL)
        (tmp_path / "hold").unlink()
        assert run.wait(120) == 0
    assert [number for number, _ in traces(tmp_path)].count(lost) == 2
    assert resume(tmp_path) == set()


def test_a_full_disk_is_named_and_leaves_no_half_file(tmp_path):
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (100_000, 100_000))
    arguments = ("-B", toy_run.__file__, tmp_path, 1)
    with started(*arguments, cwd=tmp_path, preexec_fn=limit, stderr=subprocess.PIPE) as run:
        message = run.communicate()[1].decode()
    assert f"{toy_run.key(toy_run.LARGE)}.parquet: File too large" in message
    kept = stored(tmp_path)
    assert kept
    assert dataset(tmp_path).unused_files() == []
    assert resume(tmp_path) == EVERY - kept


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: content[:-10],
        lambda content: b"",
        lambda content: content[:9000] + bytes(8) + content[9008:],
    ],
    ids=["truncated", "empty", "altered"],
)
def test_a_damaged_shard_is_never_read_and_alone_is_recomputed(tmp_path, damage):
    assert resume(tmp_path) == EVERY
    file = dataset(tmp_path).files()[toy_run.LARGE]
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(DatasetError, match="missing or damaged"):
        dataset(tmp_path).load()
    assert resume(tmp_path) == {toy_run.LARGE}


def test_a_damaged_manifest_costs_no_shard(tmp_path):
    resume(tmp_path)
    dataset(tmp_path).manifest.write_text('{"form')
    assert not dataset(tmp_path).exists()
    assert resume(tmp_path) == set()


def test_a_newer_format_is_refused_and_not_overwritten(tmp_path, monkeypatch):
    with monkeypatch.context() as future:
        future.setattr("bbselect.workflow.storage.FORMAT_VERSION", 2)
        resume(tmp_path)
        write_record({}, tmp_path / "record.json")
    with pytest.raises(InputError, match="format 2, from a newer bbselect"):
        read_record(tmp_path / "record.json")
    with pytest.raises(DatasetError, match="format 2, from a newer bbselect"):
        resume(tmp_path)


def test_a_failing_label_is_tried_once_and_the_others_are_stored(tmp_path):
    attempts = []
    bad = [
        toy_run.numbered(100 + n, "clumsy", lambda: attempts.append(1) or 1 / 0) for n in range(20)
    ]
    shards = bad + toy_run.shards(tmp_path)
    with pytest.raises(DatasetError, match="clumsy failed: ZeroDivisionError"):
        dataset(tmp_path).save(shards)
    assert len(attempts) == 1
    assert not dataset(tmp_path).exists()
    assert resume(tmp_path) == set()


def test_by_default_only_long_work_goes_to_a_cluster(tmp_path, monkeypatch):
    handed_over = []

    def run_on(cluster, jobs):
        for name, job in jobs:
            handed_over.append(name)
            yield name, job()

    monkeypatch.setattr(execution, "run_on", run_on)
    monkeypatch.setattr(execution, "cpu_count", lambda: 4)
    monkeypatch.setattr(execution, "_TRIAL_SECONDS", 0)
    for worth, expected in [(1e9, 0), (0, toy_run.COUNT - 1)]:
        monkeypatch.setattr(execution, "_WORTH_A_CLUSTER_SECONDS", worth)
        table = dataset(tmp_path / str(worth), workers=None)
        table.save(toy_run.shards(tmp_path))
        assert len(handed_over) == expected
        pd.testing.assert_frame_equal(table.load(), toy_run.whole())
