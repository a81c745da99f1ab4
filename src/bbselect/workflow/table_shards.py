"""Plan the runs and the features of every problem in a `problems` table as shards."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import pandas as pd

from bbselect.landscape.ela.averaged import mean_feature_table
from bbselect.landscape.invariant.pooled import pooled_feature_table
from bbselect.landscape.own_features import own_feature_table
from bbselect.optimizers.registry import Algorithm
from bbselect.problems.outliers import Outliers
from bbselect.problems.spot_check import spot_check_problems
from bbselect.problems.table import KEY
from bbselect.running.own_code import OwnCode
from bbselect.running.own_solver import OwnSolver
from bbselect.running.suite_table import families
from bbselect.selection.feature_sources import black_box_samples
from bbselect.workflow.run_shards import run_shards
from bbselect.workflow.shard import Shard, chunks

_ELA_PROBLEMS_PER_SHARD = {"compiled": 250, "libraries": 2}
_ELA_PACKAGES = {"compiled": ("scipy",), "libraries": ("ioh", "pflacco", "scikit-learn", "scipy")}
_BLACK_BOX_PROBLEMS_PER_SHARD = 250
_OWN_PROBLEMS_PER_SHARD = 50
_BLACK_BOX_PACKAGES = {"compiled": ("scipy",), "libraries": ("ioh", "scipy")}


@dataclass(frozen=True)
class RunPlan:
    """Says which optimizers run, how often, and under which conditions."""

    optimizers: Sequence[Algorithm | OwnSolver]
    runs: int
    bbob_runs: int
    budget_factor: int
    seed: int
    outliers: Outliers

    def only(self, names: Collection[str]) -> Self:
        """Return the plan for some of the optimizers."""
        return replace(self, optimizers=[it for it in self.optimizers if it.name in names])

    def shards(
        self, problems: pd.DataFrame, only_on: Mapping[str, pd.DataFrame] | None = None
    ) -> list[Shard]:
        """Plan every optimizer on every problem, or on the problems that `only_on` lists for it."""
        if any(optimizer.engine == "compiled" for optimizer in self.optimizers):
            spot_check_problems(problems)
        listed = {
            name: set(pd.MultiIndex.from_frame(rows[KEY])) for name, rows in (only_on or {}).items()
        }
        shards: list[Shard] = []
        engines = {optimizer.engine for optimizer in self.optimizers}
        grouped = {it: list(families(problems, merged=it == "compiled")) for it in engines}
        for optimizer in self.optimizers:
            for dimension, kind, family in grouped[optimizer.engine]:
                part, runs = family, self.bbob_runs if kind == "bbob" else self.runs
                if wanted := listed.get(optimizer.name):
                    part = {name: f for name, f in family.items() if (dimension, name) in wanted}
                if part:
                    shards += run_shards(
                        part, optimizer, runs, self.budget_factor, self.seed, self.outliers
                    )
        return shards


def ela_shards(problems: pd.DataFrame, settings: Mapping[str, Any]) -> list[Shard]:
    """Plan the paper's landscape features. `settings` holds the parameters under `features`."""
    engine = settings["engine"]
    is_compiled = engine == "compiled"
    if is_compiled:
        spot_check_problems(problems)
    shards = []
    for dimension, _, family in families(problems):
        for chunk in chunks(family, _ELA_PROBLEMS_PER_SHARD[engine]):
            job = partial(mean_feature_table, chunk, **settings)
            warm_up = partial(job, points_factor=50, repeats=1, ic_start=0) if is_compiled else None
            cost = dimension * len(chunk)
            shard = Shard("features", job, cost, warm_up, _ELA_PACKAGES[engine])
            shards.append(shard.evaluating(chunk))
    return shards


def black_box_shards(problems: pd.DataFrame, settings: Mapping[str, Any]) -> list[Shard]:
    """Plan the black-box features. `settings` holds the parameters under `features`.

    Each problem gets two rows, which the column `sample` tells apart: `full` pools the paper's
    designs, and `small` is one design of 50d points.
    """
    engine = settings["engine"]
    samples = black_box_samples(settings)
    shards = []
    for dimension, _, family in families(problems):
        for chunk in chunks(family, _BLACK_BOX_PROBLEMS_PER_SHARD):
            job = partial(pooled_feature_table, chunk, samples)
            example = next(iter(chunk.values()))
            warm_up = partial(example, [0.0] * dimension) if engine == "compiled" else None
            cost, packages = dimension * len(chunk), _BLACK_BOX_PACKAGES[engine]
            shard = Shard("black-box features", job, cost, warm_up, packages)
            shards.append(shard.evaluating(chunk))
    return shards


def own_feature_shards(
    problems: pd.DataFrame, code: OwnCode, settings: Mapping[str, Any]
) -> list[Shard]:
    """Plan the features of a user's function. `settings` holds the parameters under `features`."""
    sampling = {name: value for name, value in settings.items() if name != "ic_start"}
    packages, shards = _BLACK_BOX_PACKAGES[settings["engine"]], []
    for dimension, _, family in families(problems):
        for chunk in chunks(family, _OWN_PROBLEMS_PER_SHARD):
            job, cost = partial(own_feature_table, chunk, code, **sampling), dimension * len(chunk)
            shard = Shard(code.reference, job, cost, packages=packages, owner=code.module)
            shards.append(shard.evaluating(chunk))
    return shards
