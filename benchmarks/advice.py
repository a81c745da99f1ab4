"""`python -m benchmarks.advice [dimension ...]`: what `recommend` gains on textbook functions.

Each solver runs on each, and the advice is scored by those runs. Four are close to BBOB functions
that trained the selectors: the sphere, the ellipsoid, Rosenbrock's and Rastrigin's.
"""

import resource
import subprocess
import sys
from collections.abc import Callable
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import bbselect as bb
from bbselect.arrays import Floats
from bbselect.optimizers.registry import PORTFOLIO, built_in
from bbselect.problems.box import Box
from bbselect.running.driver import run
from bbselect.running.recorders import HittingTimes
from bbselect.running.targets import FINAL_TARGET

RUNS, SAMPLES, BUDGET_FACTOR = 5, 10, 2000
_OFF_CENTRE = 0.3  # of the box's width, at most: three solvers start at the centre

Function = Callable[[Floats], Floats]  # of points along the last axis; its least value is 0


def _axes(x: Floats) -> Floats:
    return np.arange(1.0, x.shape[-1] + 1)


def _rosenbrock(x: Floats) -> Floats:
    return (100 * (x[..., 1:] - x[..., :-1] ** 2) ** 2 + (1 - x[..., :-1]) ** 2).sum(-1)


def _zakharov(x: Floats) -> Floats:
    tilt = x @ _axes(x) / 2
    return (x**2).sum(-1) + tilt**2 + tilt**4


def _ackley(x: Floats) -> Floats:
    funnel = 20 * np.exp(-0.2 * np.sqrt((x**2).mean(-1)))
    return 20 + np.e - funnel - np.exp(np.cos(2 * np.pi * x).mean(-1))


# name: (function, the width of its usual box)
FUNCTIONS: dict[str, tuple[Function, float]] = {
    "sphere": (lambda x: (x**2).sum(-1), 10),
    "ellipsoid": (lambda x: x**2 @ np.geomspace(1, 1e6, x.shape[-1]), 10),
    "Schwefel 1.2": (lambda x: (x.cumsum(-1) ** 2).sum(-1), 200),
    "Rosenbrock": (_rosenbrock, 15),
    "Zakharov": (_zakharov, 15),
    "absolute values": (lambda x: np.abs(x).sum(-1), 10),
    "steps": (lambda x: (np.rint(x) ** 2).sum(-1), 200),
    "Rastrigin": (lambda x: (x**2 + 10 - 10 * np.cos(2 * np.pi * x)).sum(-1), 10.24),
    "Ackley": (_ackley, 64),
    "Griewank": (lambda x: 1 + (x**2).sum(-1) / 4000 - np.cos(x / _axes(x) ** 0.5).prod(-1), 1200),
}


def mean_aocc(algorithm: str, function: Function, box: Box) -> float:
    problem = bb.Problem(function, box.lower, box.upper, vectorized=True)
    hits = HittingTimes(RUNS, budget := BUDGET_FACTOR * box.dimension)
    run(problem, built_in(algorithm).load(), budget, range(RUNS), [hits], FINAL_TARGET)
    return float(hits.aocc.mean())


def box_of(name: str, dimension: int) -> Box:
    random = np.random.default_rng([dimension, list(FUNCTIONS).index(name)])
    width = FUNCTIONS[name][1]
    centre = width * random.uniform(-_OFF_CENTRE, _OFF_CENTRE, dimension)
    return Box(centre - width / 2, centre + width / 2)


def _score(name: str, dimension: int) -> dict[str, object]:
    function, box = FUNCTIONS[name][0], box_of(name, dimension)
    aocc = pd.Series({algorithm: mean_aocc(algorithm, function, box) for algorithm in PORTFOLIO})
    chosen = [
        bb.recommend(function, box.lower, box.upper, seed).algorithm for seed in range(SAMPLES)
    ]
    return {
        "function": name,
        "usual advice": pd.Series(chosen).mode()[0],
        "advice": aocc[chosen].mean(),
        "modcma": aocc["modcma"],
        "best": aocc.max(),
    }


def _cold_seconds(*arguments: str) -> float:
    """The least CPU time of a few new processes."""
    times = []
    for _ in range(3):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
        times.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
    return min(times)


def main(dimensions: list[int]) -> None:
    for dimension in dimensions:
        table = pd.DataFrame(_score(name, dimension) for name in FUNCTIONS).set_index("function")
        table.loc["mean"] = table.mean(numeric_only=True)
        print(f"{dimension}d\n{table.to_string(float_format='{:.3f}'.format, na_rep='')}\n")
    with TemporaryDirectory() as folder:
        call = f"import bbselect; a = bbselect.recommend(sum, 0, 1, dimension={dimensions[-1]})"
        jobs = {
            "import pandas": "import pandas",
            "recommend": f"{call}; a.sample.to_csv(r'{folder}/sample.csv')",
            "bbselect recommend": "from bbselect.cli import cli; "
            f"cli(['recommend', r'{folder}/sample.csv'])",
        }
        for job, code in jobs.items():
            print(f"{job}: {_cold_seconds('-c', code):.2f} CPU-seconds in a new process")


if __name__ == "__main__":
    main([int(argument) for argument in sys.argv[1:]] or [2, 3, 5, 10])
