from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np
import pandas as pd
from rich.progress import track

from bbselect.arrays import Floats
from bbselect.errors import InputError
from bbselect.pipelines.features import FeatureParameters
from bbselect.pipelines.modeling import ModelingParameters
from bbselect.pipelines.performance import PerformanceParameters
from bbselect.pipelines.selector_study.parameters import SelectorStudyParameters
from bbselect.selection.feature_sources import SMALL_POINTS_FACTOR, Source, feature_table
from bbselect.selection.gap import charged, cross_picked, resampled_gap_closed
from bbselect.selection.instance_methods import METHODS
from bbselect.selection.peers import peers_are_installed
from bbselect.selection.study.plan import Arm, plan
from bbselect.selection.study.split import (
    DISTRIBUTIONS,
    DOMINATED,
    FEWEST_PROBLEMS,
    Split,
    of_dimension,
    split_problems,
)
from bbselect.selection.study.trials import TooFewProblemsError, Trainer

ARM = list(Arm._fields)


@dataclass(frozen=True)
class _Costs:
    """In evaluations per dimension."""

    budget: int
    full_sample: int

    def sample(self, features: Source) -> int:
        return SMALL_POINTS_FACTOR if features == "black_box_small" else self.full_sample


def hold_out_problems(
    problems: pd.DataFrame,
    selected_features: pd.DataFrame,
    performance: pd.DataFrame,
    modeling: ModelingParameters,
    parameters: SelectorStudyParameters,
) -> list[Split]:
    counts = performance["algorithm"].value_counts()
    portfolio = modeling.portfolio_among(list(counts.index[counts == counts.max()]))
    splits = list(
        split_problems(problems, selected_features, performance, portfolio, parameters.score_on)
    )
    if (pool := min(len(split.pool) for split in splits)) < min(parameters.sizes):
        raise InputError(f"selector_study.sizes: none fits among {pool:,} training problems.")
    return splits


def run_trials(
    splits: list[Split],
    ela: pd.DataFrame,
    black_box: pd.DataFrame,
    parameters: SelectorStudyParameters,
) -> pd.DataFrame:
    """The algorithm that each arm and repetition chooses for each test problem."""
    sources = {source: feature_table(source, ela, black_box) for source in get_args(Source)}
    labels, choices, problems = [], [], []
    for split in splits:
        features = {
            source: of_dimension(table, split.dimension, split.names)
            for source, table in sources.items()
        }
        trainer = Trainer(split, features, parameters.seed)
        arms = list(
            plan(
                split,
                parameters.set_counts,
                parameters.peer_counts if peers_are_installed() else {},
            )
        )
        for arm, repetitions in track(arms, f"selectors in {split.dimension}d"):
            with suppress(TooFewProblemsError):
                for repetition in range(1, repetitions + 1):
                    choices.append(pd.Series(trainer.choices(arm, repetition), dtype=str))
                    labels.append((split.dimension, *arm, repetition))
                    problems.append(split.names[split.test].to_series())
    table = pd.DataFrame(labels, columns=["dimension", *ARM, "repetition"])
    table = table.astype(dict.fromkeys(table.select_dtypes(exclude="number"), "category"))
    table = table.loc[table.index.repeat(list(map(len, choices)))].reset_index(drop=True)
    parts = {"problem": problems, "algorithm": choices}
    return table.assign(
        **{name: pd.concat(p, ignore_index=True).astype("category") for name, p in parts.items()}
    )


def score_trials(
    splits: list[Split],
    choices: pd.DataFrame,
    performance: PerformanceParameters,
    sampling: FeatureParameters,
) -> pd.DataFrame:
    """A row per arm and test distribution. Shares of the gap have columns `_low` and `_high`.

    `lead` is the share closed beyond the arm's reference, over the repetitions that both have.
    `charged` is the share closed when the feature sample comes out of the budget.
    """
    costs = _Costs(performance.budget_factor, sampling.points_factor * sampling.repeats)
    rows = (
        row
        for split in splits
        for row in _scores(split, choices[choices["dimension"] == split.dimension], costs)
    )
    return pd.DataFrame(rows)


def measure_luck(splits: list[Split]) -> pd.DataFrame:
    """Per portfolio, the share of the gap that is left when the VBS cannot pick on lucky runs."""
    rows = []
    for split in splits:
        for solvers in split.portfolios:
            aocc, even, odd = (
                split.measure(solvers, name).iloc[split.test]
                for name in ("aocc", "aocc_even_runs", "aocc_odd_runs")
            )
            sbs, vbs = aocc[split.sbs(solvers)].to_numpy(), aocc.max(axis=1).to_numpy()
            fair = cross_picked(even.to_numpy(), odd.to_numpy())
            gaps = vbs[:0] if np.isnan(fair).any() else vbs - sbs  # one run has no halves
            rows.append(
                {
                    "dimension": split.dimension,
                    "solvers": solvers,
                    "pool": len(split.pool),
                    "problems": len(split.test),
                    "sbs": split.sbs(solvers),
                    "sbs_aocc": sbs.mean(),
                    "vbs_aocc": vbs.mean(),
                    "fair_aocc": fair.mean(),
                    **_interval("luck", (vbs - fair)[None], gaps, split.test_groups),
                }
            )
    return pd.DataFrame(rows)


def _scores(split: Split, choices: pd.DataFrame, costs: _Costs) -> Iterator[dict[str, Any]]:
    chosen = {Arm(*label): rows for label, rows in choices.groupby(ARM, observed=True, sort=False)}
    masks = {name: split.members(name, split.test) for name in (*DISTRIBUTIONS, DOMINATED)}
    aocc = {arm: _achieved(split, rows, "aocc") for arm, rows in chosen.items()}
    for arm, rows in chosen.items():
        table = split.measure(arm.solvers).iloc[split.test]
        sbs, vbs = table[split.sbs(arm.solvers)].to_numpy(), table.max(axis=1).to_numpy()
        share = costs.sample(arm.features) / costs.budget
        paid = charged(aocc[arm], _achieved(split, rows, "final_score"), share)
        gains = {
            "closed": aocc[arm] - sbs,
            "lead": aocc[arm] - aocc[arm.reference][: len(aocc[arm])],
            "charged": paid - sbs,
        }
        for distribution, mask in masks.items():
            if mask.sum() >= FEWEST_PROBLEMS and arm.matched_to in ("", distribution):
                row = {
                    "dimension": split.dimension,
                    **arm._asdict(),
                    "distribution": distribution,
                    "repetitions": len(aocc[arm]),
                    "problems": int(mask.sum()),
                    "evaluations": _evaluations(split, arm, costs),
                    "sample_share": share,
                    "selector_aocc": aocc[arm][:, mask].mean(),
                    "charged_aocc": paid[:, mask].mean(),
                    "sbs_aocc": sbs[mask].mean(),
                }
                for name, gain in gains.items():
                    row |= _interval(
                        name, gain[:, mask], (vbs - sbs)[mask], split.test_groups[mask]
                    )
                yield row


def _achieved(split: Split, choices: pd.DataFrame, measure: str) -> Floats:
    """(repetitions, test problems) of one arm."""
    table = split.results[measure]
    rows = table.index.get_indexer(choices["problem"])
    columns = table.columns.get_indexer(choices["algorithm"])
    return table.to_numpy()[rows, columns].reshape(-1, len(split.test))


def _evaluations(split: Split, arm: Arm, costs: _Costs) -> float:
    """What a training set costs at full budgets, with what its method needs of the whole pool."""
    if arm.method not in METHODS:
        return np.nan
    runs = split.measure(arm.solvers, "runs").sum(axis=1).median()
    needs, pool = METHODS[arm.method].measures, len(split.pool)
    solved = pool if needs == "runs" else arm.size
    sampled = pool if needs == "features" else arm.size
    return split.dimension * (solved * runs * costs.budget + sampled * costs.sample(arm.features))


def _interval(name: str, gains: Floats, gaps: Floats, groups: np.ndarray) -> dict[str, float]:
    names = (name, f"{name}_low", f"{name}_high")
    return dict(zip(names, resampled_gap_closed(gains, gaps, groups=groups), strict=True))
