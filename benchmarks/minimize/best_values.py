"""The best value of each run at fixed budgets, ours and the peers', in tables of one shape."""

from collections.abc import Sequence
from itertools import product

import numpy as np
import pandas as pd

import bbselect as bb
from bbselect.optimizers.protocol import CompiledOptimizer
from benchmarks.minimize.cache import PeerRuns
from benchmarks.minimize.cases import Case
from benchmarks.minimize.peers import Peer

BUDGET_FACTORS = (20, 50, 100, 200, 500, 1000)
_COLUMNS = ["group", "problem", "budget_factor", "seed", "best_value"]


def peer_best_values(
    cases: Sequence[Case],
    peers: Sequence[Peer],
    seeds: int,
    runs: PeerRuns,
    factors: Sequence[int] = BUDGET_FACTORS,
) -> pd.DataFrame:
    rows = []
    for peer, case, factor, seed in product(peers, cases, factors, range(seeds)):
        run_factor = factor if peer.plans_for_budget else max(factors)
        evaluations, values = runs.improvements(peer, case, run_factor * case.dimension, seed).T
        best = values[evaluations <= factor * case.dimension].min(initial=np.inf)
        rows.append((peer.name, case.group, case.name, factor, seed, best))
    return pd.DataFrame(rows, columns=["peer", *_COLUMNS])


def our_best_values(
    cases: Sequence[Case],
    optimizer: CompiledOptimizer,
    seeds: int,
    factors: Sequence[int] = BUDGET_FACTORS,
) -> pd.DataFrame:
    """Each budget gets its own runs, because the optimizer plans for its budget."""
    rows = []
    for case, factor in product(cases, factors):
        runs = bb.benchmark(case.problem, optimizer, runs=seeds, budget_factor=factor)
        for seed, best in enumerate(runs["best_value"]):
            rows.append((case.group, case.name, factor, seed, best))
    return pd.DataFrame(rows, columns=_COLUMNS)
