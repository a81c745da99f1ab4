"""Compute shards, in this process or on Dask, with a progress bar."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import TypeAlias

import pandas as pd
from joblib import cpu_count
from threadpoolctl import threadpool_limits

from bbselect.errors import InputError
from bbselect.failures import portable
from bbselect.workflow.cluster import is_open, run_on
from bbselect.workflow.progress_bar import progress_bar
from bbselect.workflow.shard import Shard

_log = logging.getLogger(__name__)
_TRIAL_SECONDS = 1.5  # how long to work in this process before estimating the time for the rest
_WORTH_A_CLUSTER_SECONDS = 12  # a few times as long as a cluster takes to start
_SMALL_COST = 1e-9
_process = threading.Lock()  # random generators and thread limits are shared by all threads

Outcome: TypeAlias = pd.DataFrame | BaseException


class ShardError(InputError):
    """The shards of some labels failed. The others were computed."""


def compute(
    shards: Mapping[str, Shard], title: str, workers: int | None, scheduler: str | None
) -> Iterator[tuple[str, pd.DataFrame]]:
    """Yield the key and the rows of each shard, in the order in which they finish.

    A failure is logged at once. The shards with other labels go on, and a `ShardError` is raised
    at the end.
    """
    if not shards:
        return
    _log.info("Computing %d shards of %s", len(shards), title)
    if scheduler is None:
        for shard in {shard.label: shard for shard in shards.values()}.values():
            if shard.warm_up:
                shard.warm_up()
    failures: dict[str, Exception] = {}
    queue = ((key, shards[key]) for key in _order(shards) if shards[key].label not in failures)
    total = sum(shard.cost for shard in shards.values())
    with progress_bar(title, total) as advance:
        for key, outcome in _outcomes(queue, total, workers, scheduler):
            label = shards[key].label
            advance(shards[key].cost)
            if not isinstance(outcome, BaseException):
                yield key, outcome
            elif label not in failures:
                failures[label] = error = portable(outcome)
                tracebacks = getattr(error, "__notes__", [])
                _log.error("%s", "\n".join([_failure(label, error), *tracebacks]))
    if failures:
        # One line each, since the log has shown them in full.
        lines = [_failure(label, error).partition("\n")[0] for label, error in failures.items()]
        lines.append(f"The rest of {title} is stored.")
        raise ShardError("\n".join(lines)) from ExceptionGroup(title, [*failures.values()])


def _order(shards: Mapping[str, Shard]) -> list[str]:
    """Put one shard of each label first, so that a failure shows early.

    The rest are sorted by their keys. Keys are hashes, so slow and fast shards are mixed, which
    keeps the estimate of the time left steady.
    """
    first = set({shard.label: key for key, shard in shards.items()}.values())
    return sorted(shards, key=lambda key: (key not in first, key))


def _outcomes(
    queue: Iterator[tuple[str, Shard]], cost: float, workers: int | None, scheduler: str | None
) -> Iterator[tuple[str, Outcome]]:
    """Start a cluster if the user asks for one, or if the work turns out to be long enough."""
    cluster = scheduler or workers or cpu_count()
    if cluster == 1:
        yield from ((key, _attempt(shard.compute)) for key, shard in queue)
        return
    if not (scheduler or workers or is_open(cluster)):
        start, done = time.monotonic(), _SMALL_COST
        for key, shard in queue:
            yield key, _attempt(shard.compute)
            spent, done = time.monotonic() - start, done + shard.cost
            if spent > _TRIAL_SECONDS and spent * (cost - done) / done > _WORTH_A_CLUSTER_SECONDS:
                break
        else:
            return
    yield from run_on(cluster, ((key, partial(_attempt, shard.compute)) for key, shard in queue))


def _attempt(job: Callable[[], pd.DataFrame]) -> Outcome:
    """Return the job's rows or its error. It gets one thread, so sums always have one order."""
    try:
        with _process, threadpool_limits(1):
            return job()
    except Exception as error:
        return portable(error)


def _failure(label: str, error: Exception) -> str:
    heading = f"{label} failed: "
    return heading + str(error).removeprefix(heading)
