"""The area over the convergence curve at 2000d evaluations, from one run on each problem."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml

import bbselect as bb
from bbselect.arrays import Floats
from bbselect.optimizers.protocol import CompiledOptimizer
from bbselect.optimizers.registry import PORTFOLIO
from bbselect.running.recorders import Evaluations, HittingTimes
from benchmarks.minimize.cache import PeerRuns
from benchmarks.minimize.cases import Case
from benchmarks.minimize.peers import Peer

BUDGET_FACTOR = 2000
OURS = "auto"
_COLUMNS = ["optimizer", "dimension", "problem", "aocc"]
_CONF = Path(__file__).parents[2] / "conf"


def aocc_of(improvements: Floats, budget: int, least_value: float) -> float:
    """Score a peer's run with the recorder that scores ours."""
    evaluations, values = improvements.T.copy()
    runs, no_points = np.zeros(len(values), np.int64), np.empty((0, 0))
    recorder = HittingTimes(1, budget, least_value)
    recorder.record(Evaluations(runs, evaluations.astype(np.int64), values, no_points))
    return recorder.aocc.item()


def peer_aocc(cases: Sequence[Case], peers: Sequence[Peer], runs: PeerRuns) -> pd.DataFrame:
    rows = []
    for peer, case in product(peers, cases):
        budget = BUDGET_FACTOR * case.dimension
        aocc = aocc_of(runs.improvements(peer, case, budget, 0), budget, case.problem.least_value)
        rows.append((peer.name, case.dimension, case.name, aocc))
    return pd.DataFrame(rows, columns=_COLUMNS)


def our_aocc(cases: Sequence[Case], optimizer: CompiledOptimizer) -> pd.DataFrame:
    problems = [case.problem for case in cases]
    runs = bb.benchmark(problems, optimizer, runs=1, budget_factor=BUDGET_FACTOR)
    names = [cases[position].name for position in runs["problem"]]
    return runs.assign(optimizer=OURS, problem=names)[_COLUMNS]


def outlier_aocc(optimizer: CompiledOptimizer, runs: PeerRuns) -> pd.DataFrame:
    """Our mean AOCC and the eight built-in optimizers', in the sweep of `--env outliers`."""
    sweep, rows = _outlier_sweep(), []
    for dimension, level in product(sweep["dimensions"], sweep["outlier_levels"]):
        problems = bb.suite(sweep["suite"], dimension, sweep["functions"], sweep["instances"])
        outliers = (level, sweep["good_outlier_share"])
        rules = {
            "runs": 1,
            "budget_factor": sweep["budget_factor"],
            "outliers": outliers,
            "seed": 0,
        }
        scores = {name: runs.built_in_aocc(name, problems, **rules) for name in PORTFOLIO}
        scores[OURS] = bb.benchmark(problems, optimizer, **rules)["aocc"]
        rows += [(name, dimension, level, aocc.mean()) for name, aocc in scores.items()]
    return pd.DataFrame(rows, columns=["optimizer", "dimension", "outlier_level", "aocc"])


def _outlier_sweep() -> dict[str, Any]:
    base, changes = (
        yaml.safe_load((_CONF / file).read_text(encoding="utf-8"))["benchmarking"]
        for file in ("base/parameters_benchmarking.yml", "outliers/parameters.yml")
    )
    return base | changes
