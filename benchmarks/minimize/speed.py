"""What `bb.minimize` itself costs: time for each evaluation, and time to start."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import bbselect as bb
from bbselect.arrays import Floats
from benchmarks.comparison import cpu_seconds
from benchmarks.minimize.peers import PYCMA, Objective

_BUDGET_FACTOR = 500
_FIRST_PROGRAM = """
import bbselect as bb
bb.minimize(lambda x: (x[0] - 1) ** 2 + abs(x[1]), [-5, -5], [5, 5], budget=200)
"""


def _rosenbrock(x: Floats) -> float:
    valley, offset = x[1:] - x[:-1] ** 2, x[:-1] - 1
    return float(100 * valley @ valley + offset @ offset)


def own_cost(dimension: int) -> dict[str, float]:
    """Microseconds of CPU time for each evaluation, without the time in the Python function."""
    lower, upper = np.full(dimension, -4.0), np.full(dimension, 6.0)
    budget = _BUDGET_FACTOR * dimension

    def ours(objective: Objective) -> None:
        bb.minimize(objective, lower, upper, budget=budget, seed=0)

    def pycma(objective: Objective) -> None:
        PYCMA.run(objective, np.random.default_rng(0))

    def function_alone(objective: Objective) -> None:
        while not objective.has_ended:
            objective(lower)

    def microseconds(job: Callable[[Objective], None]) -> float:
        objectives = []

        def run() -> None:
            objectives.append(Objective(_rosenbrock, lower, upper, budget))
            job(objectives[-1])

        return 1e6 * cpu_seconds(run) / objectives[-1].evaluations

    in_function = microseconds(function_alone)
    our_cost, peer_cost = microseconds(ours) - in_function, microseconds(pycma) - in_function
    return {"ours (µs)": our_cost, "pycma (µs)": peer_cost, "ours / pycma": our_cost / peer_cost}


def start_up(later_processes: int = 3) -> pd.DataFrame:
    """The seconds until a new process has its answer, first with no compiled code on disk."""
    rows = {}
    with TemporaryDirectory() as empty_cache:
        for name in ["first", *(f"later {count + 1}" for count in range(later_processes))]:
            start = time.perf_counter()
            process = subprocess.run(
                [sys.executable, "-c", _FIRST_PROGRAM],
                env=os.environ | {"NUMBA_CACHE_DIR": empty_cache},
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            )
            if process.returncode:
                raise RuntimeError(f"The {name} process failed:\n{process.stdout}")
            rows[name] = time.perf_counter() - start, " ".join(process.stdout.split())
    return pd.DataFrame.from_dict(rows, orient="index", columns=["seconds", "printed"])
