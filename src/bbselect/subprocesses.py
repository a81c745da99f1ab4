"""Run a function in a subprocess: one that may crash or hang, or that needs another Python.

The standard process pools cannot do this here. A Dask worker is a daemon, which `multiprocessing`
does not allow to have children, and the pools run only the interpreter that started them.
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

ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}
_HAS_ALARM = hasattr(signal, "SIGALRM")  # Windows has none
_processes: dict[tuple[str, str], Popen[bytes]] = {}  # by interpreter and owner
_one_job_at_a_time = threading.Lock()
_is_subprocess = threading.Event()


def run_in_subprocess(
    job: Callable[[], T], owner: str = "", python: str = sys.executable, reuse: bool = True
) -> T:
    """Return the result of a job from a subprocess, or raise its error.

    A subprocess ends with its parent at the latest, even if the parent is killed.

    Args:
        job: A picklable function without arguments.
        owner: Jobs share a subprocess only if they have the same owner.
        python: The interpreter that runs the job. It must have bbselect installed.
        reuse: Whether the subprocess stays for the owner's next job, which saves its imports.
    """
    with _one_job_at_a_time:
        process: Any = _running_process(python, owner)
        try:
            _send(pickle.dumps(job), process.stdin)
            failure, result = pickle.load(process.stdout)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            raise InputError(_cause_of_death(python, process.wait())) from None
        except BaseException:
            reuse = False  # its late answer would be taken for the answer to the next job
            raise
        finally:
            if not reuse:
                _end_process(python, owner)
    if failure:
        raise failure
    return result


@contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    """Have the operating system end this subprocess if the block takes too long, even in C code."""
    if seconds is None or not _HAS_ALARM:
        yield
        return
    if not _is_subprocess.is_set():
        raise InputError(
            "A time limit cannot be used here, because it would end your own Python process. "
            "Run the solver in a pipeline, and set `run_timeout` there."
        )
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


@atexit.register
def end_processes() -> None:
    """End the subprocesses that are waiting for another job."""
    for python, owner in list(_processes):
        _end_process(python, owner)


def _running_process(python: str, owner: str) -> Popen[bytes]:
    if (python, owner) in _processes and _processes[python, owner].poll() is not None:
        _end_process(python, owner)
    if (python, owner) not in _processes:
        if not Path(python).is_file():
            raise InputError(f"There is no Python interpreter at {python}.")
        command = [python, "-P", "-u", "-c", f"from {__name__} import _serve; _serve()"]
        _processes[python, owner] = Popen(
            command, stdin=PIPE, stdout=PIPE, env=os.environ | ONE_THREAD
        )
    return _processes[python, owner]


def _end_process(python: str, owner: str) -> None:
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
    """Run the parent's jobs one after another. This is the subprocess's main function."""
    _is_subprocess.set()
    # A job may print or read input, so the pipes to the parent move to other descriptors.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    jobs: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_receive_jobs, args=(requests, jobs), daemon=True).start()
    faulthandler.enable(all_threads=False)
    if _HAS_ALARM:
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
    while True:
        job = jobs.get()
        try:
            _send((None, pickle.loads(job)()), answers)
        except Exception as error:
            _send((portable(error), None), answers)


def _receive_jobs(requests: IO[bytes], jobs: SimpleQueue[bytes]) -> None:
    try:
        while True:
            jobs.put(pickle.load(requests))
    finally:
        os._exit(0)  # the pipe has closed, so the parent is gone
