"""Run jobs on Dask, either in local processes or on a scheduler that the user names."""

import atexit
import hashlib
import logging
import platform
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial
from importlib import metadata
from importlib.machinery import ModuleSpec
from itertools import islice
from multiprocessing import resource_tracker
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from bbselect.errors import InputError
from bbselect.jit.arithmetic import arithmetic_fingerprint

if TYPE_CHECKING:
    from distributed import Client

T = TypeVar("T")

_log = logging.getLogger(__name__)
_CONNECT_SECONDS = 10
# One job runs and one is ready to. The rest are not submitted yet, so they can still be dropped.
_JOBS_PER_THREAD = 2
_PACKAGES = ("cma", "gomea", "ioh", "modcma", "modde", "nevergrad", "pflacco", "pymoo", "scipy")
_ARITHMETIC = "arithmetic"
_LOCAL_SETTINGS = {
    # A local cluster has no dashboard, so monitoring it would only take time from the workers.
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "1s",
    "distributed.admin.system-monitor.interval": "10s",
    "distributed.admin.system-monitor.gil.enabled": False,
    # A silent worker need not be dead: a library may hold the GIL for minutes, or a laptop sleep.
    "distributed.scheduler.worker-ttl": None,
    # With Dask's default, every large array is returned to the system and then requested again.
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": None,
}

_open = ExitStack()
_opening = threading.Lock()  # steps in several threads share one cluster
_clients: dict[str | int, "Client"] = {}


def run_on(
    cluster: str | int, jobs: Iterable[tuple[str, Callable[[], T]]]
) -> Iterator[tuple[str, T | BaseException]]:
    """Yield the name and the result or error of each job, in the order in which they finish.

    Args:
        cluster: A scheduler's address, or a number of local processes. The cluster stays open
            until `close_clusters` is called.
        jobs: Pairs of a name and a job. The next pair is taken only when a worker needs it.
    """
    with _opening:
        if cluster not in _clients:
            _clients[cluster] = _connect(cluster) if isinstance(cluster, str) else _start(cluster)
        client = _clients[cluster]
    if isinstance(cluster, str):
        jobs = ((name, partial(_if_installed_alike, _installation(), job)) for name, job in jobs)
    try:
        yield from _outcomes(client, iter(jobs))
    except Exception as error:
        # Which error Dask raises depends on what the client was doing when the scheduler went.
        if client.status == "running" and not isinstance(error, OSError | CancelledError):
            raise
        raise InputError(
            "The Dask scheduler is gone. Run again to compute what is missing."
        ) from None


def _outcomes(
    client: "Client", waiting: Iterator[tuple[str, Callable[[], T]]]
) -> Iterator[tuple[str, T | BaseException]]:
    from distributed import as_completed

    names = {}
    running = as_completed(loop=client.loop)
    while True:
        room = _JOBS_PER_THREAD * max(1, sum(client.nthreads().values())) - running.count()
        for name, job in islice(waiting, max(0, room)):
            future = client.submit(job, key=f"shard-{name}-{client.id}")
            names[future.key] = name
            running.add(future)
        if running.is_empty():
            return
        future = next(running)
        if future.cancelled():
            raise CancelledError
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
    _open.enter_context(_main_script_hidden())  # also from a worker that replaces a dead one
    with _ctrl_c_blocked():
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


@contextmanager
def _main_script_hidden() -> Iterator[None]:
    """Keep new workers from importing the user's script, which may have no main guard.

    `multiprocessing` imports the main module in each new process, unless its name is `__main__`.
    The workers do not need it, because Dask sends the functions of that module by value.
    """
    main = sys.modules["__main__"]
    spec, main.__spec__ = getattr(main, "__spec__", None), ModuleSpec("__main__", None)
    try:
        yield
    finally:
        main.__spec__ = spec


@contextmanager
def _ctrl_c_blocked() -> Iterator[None]:
    """Block Ctrl-C for the threads and processes that start inside this block.

    A terminal sends Ctrl-C to every worker, and each would print a traceback. Instead, only the
    run receives it, and closes its workers.
    """
    if not hasattr(signal, "pthread_sigmask"):  # Windows
        yield
        return
    resource_tracker.ensure_running()  # starting it later would unblock the signal
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _connect(address: str) -> "Client":
    from distributed import Client

    _close_at_exit()
    # The client logs tracebacks when it loses its scheduler, but `run_on` reports that in one line.
    client_log = logging.getLogger("distributed.client")
    _open.callback(client_log.setLevel, client_log.level)
    client_log.setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from error
    if not _open.enter_context(client).nthreads():
        _log.info("Waiting for a worker to join %s", address)
    return client


@cache
def _close_at_exit() -> None:
    """Close the clusters before Dask's exit handlers run. The last one registered runs first."""
    atexit.register(close_clusters)
    # Closing takes a few seconds, and a second Ctrl-C must not interrupt it.
    atexit.register(signal.signal, signal.SIGINT, signal.SIG_IGN)


def _if_installed_alike(expected: dict[str, str], job: Callable[[], T]) -> T:
    """Run the job, unless this worker could get other results than the machine that sent it.

    The results are stored under the sender's versions, so they must be the same.
    """
    for package, version in _installation().items():
        if expected.get(package, version) == version:
            continue
        if package == _ARITHMETIC:
            raise InputError(
                f"the worker on {platform.node()} rounds differently from the machine that runs "
                "bbselect, because its processor or its C library is of another kind. Leave that "
                "worker out, or run bbselect on a machine like it."
            )
        raise InputError(f"a worker has {package} {version}, not {expected[package]}.")
    return job()


@cache
def _installation() -> dict[str, str]:
    source = b"".join(file.read_bytes() for file in sorted(Path(__file__).parents[1].rglob("*.py")))
    versions = {"bbselect": f"with the source hash {hashlib.sha256(source).hexdigest()[:8]}"}
    for package in _PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            versions[package] = metadata.version(package)
    return versions | {_ARITHMETIC: arithmetic_fingerprint()}
