"""Call a function in another Python environment that has bbselect, such as one with old SciPy."""

import pickle
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from bbselect.errors import InputError

T = TypeVar("T")


def call_in(python: str | None, job: Callable[[], T]) -> T:
    """The job's result from a process of that interpreter; with None, from this process."""
    if python is None:
        return job()
    if not Path(python).is_file():
        raise InputError(f"There is no Python interpreter at {python}.")
    # A file, because libraries write to standard output.
    with TemporaryDirectory() as folder:
        exchange = Path(folder, "exchange")
        exchange.write_bytes(pickle.dumps(job))
        process = subprocess.run([python, "-m", __name__, exchange], capture_output=True, text=True)
        if process.returncode:
            last_words = process.stderr.strip().rpartition("\n")[2]
            raise InputError(f"{python} ended with status {process.returncode}: {last_words}")
        return pickle.loads(exchange.read_bytes())


if __name__ == "__main__":
    path = Path(sys.argv[1])
    path.write_bytes(pickle.dumps(pickle.loads(path.read_bytes())()))
