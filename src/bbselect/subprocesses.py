"""Call a function in a process apart: one that may crash or hang, or one of another Python.

The process stays for the next call, and ends with its parent.
"""

import atexit
import faulthandler
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import SimpleQueue
from subprocess import PIPE, Popen
from typing import IO, Any, TypeVar

from bbselect.errors import InputError
from bbselect.failures import portable

T = TypeVar("T")

_HAS_ALARM = hasattr(signal, "SIGALRM")  # Windows has none
_processes: dict[tuple[str, str], Popen[bytes]] = {}
_in_use = threading.Lock()
_is_apart = threading.Event()


def call_apart(job: Callable[[], T], owner: str = "") -> T:
    """The job's result from another process of this interpreter. Each owner has its own."""
    return call_in(sys.executable, job, owner)


def call_in(python: str | None, job: Callable[[], T], owner: str = "") -> T:
    """The job's result from a process of that interpreter; with None, from this process."""
    if python is None:
        return job()
    with _in_use:
        process: Any = _process_of(python, owner)
        try:
            _send(pickle.dumps(job), process.stdin)
            failure, result = pickle.load(process.stdout)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            raise InputError(_cause_of_death(python, process.wait())) from None
        except BaseException:
            _end(python, owner)  # its answer would be taken for that of the next call
            raise
    if failure:
        raise failure
    return result


@contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    """For a job in a process apart: the system ends it after this long, even inside C code."""
    if seconds is None or not _HAS_ALARM:
        yield
        return
    if not _is_apart.is_set():
        raise InputError("A time limit would end this very process. Pipelines have `run_timeout`.")
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


@atexit.register
def end_processes() -> None:
    for python, owner in list(_processes):
        _end(python, owner)


def _process_of(python: str, owner: str) -> Popen[bytes]:
    if (python, owner) in _processes and _processes[python, owner].poll() is not None:
        _end(python, owner)
    if (python, owner) not in _processes:
        if not Path(python).is_file():
            raise InputError(f"There is no Python interpreter at {python}.")
        one_thread = {f"{pool}_NUM_THREADS": "1" for pool in ("OMP", "OPENBLAS", "MKL")}
        command = [python, "-P", "-u", "-c", f"import {__name__} as it; it._serve()"]
        _processes[python, owner] = Popen(
            command, stdin=PIPE, stdout=PIPE, env=os.environ | one_thread
        )
    return _processes[python, owner]


def _end(python: str, owner: str) -> None:
    with suppress(BrokenPipeError), _processes.pop((python, owner)) as process:
        process.kill()


def _cause_of_death(python: str, status: int) -> str:
    if _HAS_ALARM and status == -signal.SIGALRM:
        return "a run took longer than run_timeout."
    how = f"status {status}" if status >= 0 else f"signal {-status} ({signal.strsignal(-status)})"
    return f"its process of {python} ended with {how}."


def _send(message: object, stream: IO[bytes]) -> None:
    stream.write(pickle.dumps(message))
    stream.flush()


def _serve() -> None:
    _is_apart.set()
    # The pipes move out of the way of jobs that print or read.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    jobs: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, jobs), daemon=True).start()
    faulthandler.enable(all_threads=False)
    if _HAS_ALARM:
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
    while True:
        job = jobs.get()
        try:
            _send((None, pickle.loads(job)()), answers)
        except Exception as error:
            _send((portable(error), None), answers)


def _listen(requests: IO[bytes], jobs: SimpleQueue[bytes]) -> None:
    try:
        while True:
            jobs.put(pickle.load(requests))
    finally:
        os._exit(0)  # the parent is gone
