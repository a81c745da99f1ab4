"""The runs of `benchmarking` on `bbob`, against the same runs on cocoex with COCO's observer."""

from functools import partial

from bbselect.optimizers.registry import PORTFOLIO, built_in
from bbselect.problems.coco import CocoFunction
from bbselect.running.runs import Benchmark
from bbselect.workflow.coco_jobs import run_on_cocoex, run_on_kernels
from benchmarks.comparison import Comparison, cpu_seconds

DIMENSIONS = (2, 5, 10)
INSTANCES = (1,)
RULES = Benchmark(runs=3, budget_factor=500)  # the pipeline's defaults
TARGET = 20


def _run_all(run, dimension: int, algorithm_id: str | None, rules: Benchmark = RULES) -> None:
    functions = [CocoFunction("bbob", number, dimension, INSTANCES) for number in range(1, 25)]
    for name in PORTFOLIO:
        run(functions, built_in(name), algorithm_id, rules)


def measure() -> list[Comparison]:
    _run_all(run_on_cocoex, 2, "log", Benchmark(1, 1))  # compiles
    comparisons = []
    for d in DIMENSIONS:
        theirs = cpu_seconds(partial(_run_all, run_on_cocoex, d, "log"), repeats=1)
        for job, algorithm_id in ("", None), (", with COCO's folders", "log"):
            ours = cpu_seconds(partial(_run_all, run_on_kernels, d, algorithm_id))
            name = f"eight optimizers on bbob, {d}d{job}"
            comparisons.append(Comparison(name, "on cocoex", ours, theirs, TARGET))
    return comparisons
