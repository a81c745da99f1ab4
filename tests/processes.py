"""Start real processes, and wait for what they do."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil

_PATIENCE_SECONDS = 120


@contextmanager
def started(*arguments, cwd, **options):
    """A Python process in a group of its own, which is gone afterwards."""
    process = subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        cwd=cwd,
        start_new_session=True,
        **options,
    )
    try:
        yield process
    finally:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def wait_until(condition):
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return found


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
