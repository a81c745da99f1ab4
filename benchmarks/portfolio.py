"""The eight optimizers on both engines, with the full budget. Both stop at 1e-8."""

from functools import partial

import bbselect as bb
from bbselect.optimizers.registry import PORTFOLIO
from benchmarks.comparison import Comparison, cpu_seconds
from benchmarks.problems import paper_mix

TARGET = 400
RUNS = 15  # the libraries do one: their runs cost the same each, and these take minutes already
PROBLEMS_BY_DIMENSION = {2: 4, 5: 3, 10: 1, 20: 1}


def measure() -> list[Comparison]:
    for engine in ("compiled", "libraries"):
        bb.benchmark(paper_mix(2, 1), PORTFOLIO, runs=1, budget_factor=5, engine=engine)
    comparisons = []
    for dimension, count in PROBLEMS_BY_DIMENSION.items():
        job = partial(bb.benchmark, paper_mix(dimension, count), PORTFOLIO)
        comparisons.append(
            Comparison(
                job=f"the eight optimizers, {dimension}d, per run",
                peer="the libraries engine",
                our_seconds=cpu_seconds(partial(job, runs=RUNS), repeats=1) / RUNS,
                peer_seconds=cpu_seconds(partial(job, runs=1, engine="libraries"), repeats=1),
                target=TARGET,
            )
        )
    return comparisons
