"""Compute shards on Dask, with a progress bar."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd
from rich.progress import Progress, TimeElapsedColumn

from bbselect.errors import InputError

if TYPE_CHECKING:
    from distributed import Client

_log = logging.getLogger(__name__)
_CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Shard:
    """One part of a long computation."""

    label: str  # names it in messages
    compute: Callable[[], pd.DataFrame]  # pure and picklable
    cost: float = 1.0  # in any unit, for the time left
    warm_up: Callable[[], object] | None = None  # compiles what the shards of this label need


class ShardError(InputError):
    """Some shards failed. The others were computed."""


def compute(
    shards: Mapping[str, Shard], title: str, workers: int | None, scheduler: str | None
) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each shard's table as it arrives. Failures are raised together, after the last of them."""
    if not shards:
        return
    _log.info("Computing %d shards of %s", len(shards), title)
    if scheduler is None:
        for shard in {shard.label: shard for shard in shards.values()}.values():
            if shard.warm_up:
                shard.warm_up()
    failures: dict[str, BaseException] = {}
    columns = (*Progress.get_default_columns(), "left, after", TimeElapsedColumn())
    with (
        _client(workers, scheduler) as client,
        Progress(*columns, speed_estimate_period=600) as bar,
    ):
        task = bar.add_task(title, total=sum(shard.cost for shard in shards.values()))
        for key, outcome in _outcomes(client, shards):
            bar.advance(task, shards[key].cost)
            if isinstance(outcome, BaseException):
                failures.setdefault(shards[key].label, outcome)
            else:
                yield key, outcome
    if failures:
        causes = [f"{label} failed: {type(e).__name__}: {e}" for label, e in failures.items()]
        raise ShardError("\n".join([*causes, f"All other shards of {title} are stored."]))


def _outcomes(
    client: "Client", shards: Mapping[str, Shard]
) -> Iterator[tuple[str, pd.DataFrame | BaseException]]:
    from distributed import as_completed

    # Keys are hashes, so their order mixes quick and slow shards, which steadies the time left.
    futures = as_completed(client.submit(shards[key].compute, key=key) for key in sorted(shards))
    for future in futures:
        yield future.key, future.exception() or future.result()
        future.release()


@contextmanager
def _client(workers: int | None, scheduler: str | None) -> Iterator["Client"]:
    from dask.system import CPU_COUNT
    from distributed import Client, LocalCluster

    if scheduler:
        with Client(scheduler, timeout=_CONNECT_SECONDS) as client:
            yield client
        return
    # One thread a process: the libraries draw from process-wide generators.
    with (
        LocalCluster(
            n_workers=workers or CPU_COUNT,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            memory_limit=None,
            silence_logs=logging.ERROR,
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client
