"""The Dask cluster of a run: local processes, or a scheduler by its address."""

import atexit
import hashlib
import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from functools import cache, partial
from importlib import metadata
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from bbselect.errors import InputError

if TYPE_CHECKING:
    from distributed import Client

T = TypeVar("T")

_log = logging.getLogger(__name__)
_CONNECT_SECONDS = 10
_JOBS_PER_THREAD = 2  # one at work and one at hand; the rest wait here, and can still be dropped
_PACKAGES = ("cma", "gomea", "ioh", "modcma", "modde", "nevergrad", "pflacco", "pymoo", "scipy")
_LOCAL_SETTINGS = {
    # Nobody watches a local cluster, and its workers' cores are all needed.
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "1s",
    "distributed.admin.system-monitor.interval": "10s",
    "distributed.admin.system-monitor.gil.enabled": False,
    # A library may hold the GIL for minutes, and a laptop may sleep.
    "distributed.scheduler.worker-ttl": None,
    # Dask's default makes the allocator give back, and fetch again, each large array.
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": None,
}

_open = ExitStack()
_clients: dict[str | int, "Client"] = {}


def run_on(
    cluster: str | int, jobs: Iterable[tuple[str, Callable[[], T]]]
) -> Iterator[tuple[str, T | BaseException]]:
    """The outcome of each named job as it arrives. Jobs are drawn only as workers need them.

    `cluster` is an address, or a number of local processes, which stay until `close_clusters`.
    """
    from distributed import as_completed

    if cluster not in _clients:
        _clients[cluster] = _connect(cluster) if isinstance(cluster, str) else _start(cluster)
    client, waiting, names = _clients[cluster], iter(jobs), {}
    running = as_completed(loop=client.loop)
    while True:
        room = _JOBS_PER_THREAD * max(1, sum(client.nthreads().values())) - running.count()
        for name, job in islice(waiting, max(0, room)):
            if isinstance(cluster, str):
                job = partial(_if_installed_alike, _installation(), job)
            future = client.submit(job, key=f"shard-{name}-{client.id}")
            names[future.key] = name
            running.add(future)
        if running.is_empty():
            return
        future = next(running)
        if future.cancelled():
            raise InputError("The Dask scheduler is gone. Run again to compute what is missing.")
        yield names.pop(future.key), future.exception() or future.result()
        future.release()


def is_open(cluster: str | int) -> bool:
    return cluster in _clients


def close_clusters() -> None:
    _clients.clear()
    _open.close()


def _start(workers: int) -> "Client":
    import dask
    from distributed import Client, LocalCluster

    _close_at_exit()
    _open.enter_context(dask.config.set(_LOCAL_SETTINGS))
    cluster = LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        memory_limit=None,
        silence_logs=logging.CRITICAL,
    )
    return _open.enter_context(Client(_open.enter_context(cluster), set_as_default=False))


def _connect(address: str) -> "Client":
    from distributed import Client

    _close_at_exit()
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from error
    if not _open.enter_context(client).nthreads():
        _log.info("Waiting for a worker to join %s", address)
    return client


@cache
def _close_at_exit() -> None:
    """Registered after Dask's own handlers, so that it comes before them."""
    atexit.register(close_clusters)


def _if_installed_alike(expected: dict[str, str], job: Callable[[], T]) -> T:
    """Results are stored under the versions of the machine that asked for them."""
    for package, version in _installation().items():
        if expected.get(package, version) != version:
            raise InputError(f"a worker has {package} {version}, not {expected[package]}.")
    return job()


@cache
def _installation() -> dict[str, str]:
    source = b"".join(file.read_bytes() for file in sorted(Path(__file__).parents[1].rglob("*.py")))
    versions = {"bbselect": f"with the source hash {hashlib.sha256(source).hexdigest()[:8]}"}
    for package in _PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            versions[package] = metadata.version(package)
    return versions
