"""Call the user's function on a batch of points: one by one, all at once, or in other processes."""

import os
import pickle
import reprlib
import threading
import time
import traceback
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import as_completed
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, NoReturn

import numpy as np

from bbselect.arrays import Floats
from bbselect.errors import InputError
from bbselect.problems.protocol import as_number, unmasked

Function = Callable[[Floats], Any]
Outcome = float | Exception
Caller = Callable[[Floats], Iterable[tuple[int, Outcome]]]
"""From points (n, d) to each row's number and outcome, in the order in which they are ready."""

_in_worker: dict[str, Caller] = {}


@contextmanager
def calling(f: Function, workers: int, vectorized: bool) -> Iterator[Caller]:
    """Provide a caller of `f`. Its worker processes, if it has any, end with the block."""
    caller = partial(_all_at_once if vectorized else _one_by_one, f)
    if workers == 1:
        yield caller
        return
    # Unlike the standard library's pool, loky sends lambdas and a notebook's functions.
    from joblib.externals.loky import ProcessPoolExecutor
    from joblib.externals.loky.backend.reduction import dumps

    try:
        pickled = bytes(dumps(caller))
    except Exception as error:
        raise InputError(
            f"f cannot be sent to other processes: {error}. Create what cannot be pickled inside "
            "f, or use workers=1."
        ) from error
    pool = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(pickled, os.getpid()))

    def in_parallel(points: Floats) -> Iterator[tuple[int, Outcome]]:
        size = -(-len(points) // workers) if vectorized else 1
        firsts = range(0, len(points), size)
        jobs = {pool.submit(_work, points[first : first + size]): first for first in firsts}
        for job in as_completed(jobs):
            yield from enumerate(job.result(), jobs[job])

    try:
        yield in_parallel
    except BaseException:
        pool.shutdown(kill_workers=True)
        raise
    pool.shutdown()


def _one_by_one(f: Function, points: Floats) -> Iterator[tuple[int, Outcome]]:
    for row in range(len(points)):
        outcome: Outcome
        try:
            result = f(points[row].copy())  # f may change its argument, or keep it
            outcome = float(result) if isinstance(result, float) else _one_number(result)
        except Exception as error:
            outcome = error
        yield row, outcome


def _one_number(result: Any) -> float:
    if (number := as_number(result)) is None:
        raise InputError(f"f must return one number, not {reprlib.repr(result)}.")
    return number


def _all_at_once(f: Function, points: Floats) -> Iterable[tuple[int, Outcome]]:
    try:
        result = f(points.copy())
    except Exception as error:
        return enumerate([error] * len(points))
    values = np.asarray(unmasked(result))
    if values.size != len(points) or values.dtype.kind not in "biuf":
        raise InputError(
            f"With vectorized=True, f gets an array of shape {points.shape} and must return one "
            f"number for each row, not {reprlib.repr(result)}."
        )
    return enumerate(values.astype(np.float64).ravel().tolist())


def _start_worker(pickled: bytes, parent: int) -> None:
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    try:
        _in_worker["caller"] = pickle.loads(pickled)
    except Exception as error:
        # Raised here, it would show only as a worker that has died.
        _in_worker["caller"] = partial(_refuse, repr(error))


def _refuse(cause: str, _: Floats) -> NoReturn:
    raise InputError(
        f"Other processes cannot load f: {cause}. Define it in your script or in a module that "
        "they can import, or use workers=1."
    )


def _end_with(parent: int) -> None:
    """A killed run cannot end its workers, so they watch for that themselves."""
    import psutil

    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os._exit(1)


def _work(points: Floats) -> list[Outcome]:
    outcomes = [outcome for _, outcome in _in_worker["caller"](points)]
    sendable = {id(it): it for it in outcomes}  # the rows of a vectorized call share one error
    sendable |= {key: _sendable(it) for key, it in sendable.items() if isinstance(it, Exception)}
    return [sendable[id(it)] for it in outcomes]


def _sendable(error: Exception) -> Exception:
    """Keep the traceback as a note. An error that cannot be unpickled would break the pool."""
    from joblib.externals.loky.backend.reduction import dumps

    note = "In the worker process:\n" + "".join(traceback.format_tb(error.__traceback__))
    try:
        error = pickle.loads(dumps(error))
    except Exception:
        error = RuntimeError(f"{type(error).__name__}: {error}")
    error.add_note(note.rstrip())
    return error
