"""The runs of `benchmarking` on `bbob`, against the same runs on cocoex with COCO's observer.

Each dimension has a third of the 24 functions, because cocoex would take minutes for all.
"""

from functools import partial

from bbselect.optimizers.registry import PORTFOLIO, built_in
from bbselect.problems.coco import CocoFunction
from bbselect.problems.outliers import Outliers
from bbselect.running.runs import Benchmark
from bbselect.workflow.coco_jobs import run_on_cocoex, run_on_kernels
from benchmarks.comparison import Comparison, cpu_seconds

# The pipeline's default dimensions, instances, runs and budget.
FUNCTIONS = [
    CocoFunction("bbob", number, (2, 5, 10)[number % 3], range(1, 6)) for number in range(1, 25)
]
RUNS, BUDGET_FACTOR = 3, 500
LEVELS = (0, 0.1)  # the lowest and the middle one of the default levels
TARGET = 20


def _run_all(run, algorithm_id: str | None, level: float, budget_factor=BUDGET_FACTOR) -> None:
    rules = Benchmark(RUNS, budget_factor, outliers=Outliers(level))
    for name in PORTFOLIO:
        run(FUNCTIONS, built_in(name), algorithm_id, rules)


def measure() -> list[Comparison]:
    for run in run_on_cocoex, run_on_kernels:
        _run_all(run, "log", 0, budget_factor=1)  # compiles
    comparisons = []
    for level in LEVELS:
        theirs = cpu_seconds(partial(_run_all, run_on_cocoex, "log", level), repeats=1)
        plain, logged = (
            cpu_seconds(partial(_run_all, run_on_kernels, algorithm_id, level), repeats=1)
            for algorithm_id in (None, "log")
        )
        job = f"eight optimizers on bbob, outlier level {level}"
        comparisons += [
            Comparison(job, "on cocoex", plain, theirs, TARGET),
            Comparison(f"{job}, with COCO's folders", "on cocoex", logged, theirs),
        ]
    return comparisons
