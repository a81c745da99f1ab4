"""Score the arms of the selector study, with intervals and with what each one costs."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from bbselect.selection.feature_sources import SMALL_POINTS_FACTOR, Source
from bbselect.selection.gap import achieved, cross_picked
from bbselect.selection.instance_methods import METHODS
from bbselect.selection.scoring import Score
from bbselect.selection.study.plan import ARM, Arm
from bbselect.selection.study.split import DISTRIBUTIONS, DOMINATED, FEWEST_PROBLEMS, Split


@dataclass(frozen=True)
class Costs:
    """The evaluations per dimension that a run and the paper's feature sample take."""

    budget: int
    full_sample: int

    def sample(self, features: Source) -> int:
        return SMALL_POINTS_FACTOR if features == "black_box_small" else self.full_sample


def arm_scores(split: Split, choices: pd.DataFrame, costs: Costs) -> Iterator[dict[str, Any]]:
    """Yield a row for each arm and test distribution.

    Three columns are shares of the gap, and each has an interval in `*_low` and `*_high`. `closed`
    is the gap closed. `lead` is the share closed beyond the arm's reference, over the training sets
    that both have. `charged` is the gap closed when the feature sample comes out of the budget.
    """
    chosen = {
        Arm(*label): rows["algorithm"].to_numpy().reshape(-1, len(split.test))
        for label, rows in choices.groupby(ARM, observed=True, sort=False)
    }
    scores = {
        arm: Score.of(split.test_results(arm.solvers), names, split.sbs(arm.solvers))
        for arm, names in chosen.items()
    }
    masks = {name: split.members(name, split.test) for name in (*DISTRIBUTIONS, DOMINATED)}
    for arm, score in scores.items():
        share = costs.sample(arm.features) / costs.budget
        final_score = achieved(split.test_results(arm.solvers, "final_score"), chosen[arm])
        charged = score.charged(final_score, share)
        reference = scores[arm.reference].selector[: len(score.selector)]
        for distribution, mask in masks.items():
            if mask.sum() < FEWEST_PROBLEMS or arm.matched_to not in ("", distribution):
                continue
            free, paid, groups = score.on(mask), charged.on(mask), split.test_groups[mask]
            yield {
                "dimension": split.dimension,
                **arm._asdict(),
                "distribution": distribution,
                "repetitions": len(score.selector),
                "problems": int(mask.sum()),
                "evaluations": _training_evaluations(split, arm, costs),
                "sample_share": share,
                "selector_aocc": free.selector.mean(),
                "charged_aocc": paid.selector.mean(),
                "sbs_aocc": free.sbs.mean(),
                **_columns("closed", free.lead(groups)),
                **_columns("lead", free.lead(groups, over=reference[:, mask])),
                **_columns("charged", paid.lead(groups)),
            }


def baselines(split: Split) -> Iterator[dict[str, Any]]:
    """Yield for each portfolio its SBS and VBS, and the share of their gap that is luck."""
    for solvers in split.portfolios:
        aocc, even, odd = (
            split.test_results(solvers, name)
            for name in ("aocc", "aocc_even_runs", "aocc_odd_runs")
        )
        best = Score.of(aocc, aocc.idxmax(axis=1), split.sbs(solvers))
        fair = cross_picked(even.to_numpy(), odd.to_numpy())
        has_halves = not np.isnan(fair).any()  # a single run has none
        luck = best.lead(split.test_groups, over=fair) if has_halves else (np.nan, np.nan, np.nan)
        yield {
            "dimension": split.dimension,
            "solvers": solvers,
            "pool": len(split.pool),
            "problems": len(split.test),
            "sbs": split.sbs(solvers),
            "sbs_aocc": best.sbs.mean(),
            "vbs_aocc": best.vbs.mean(),
            "fair_aocc": fair.mean(),
            **_columns("luck", luck),
        }


def _training_evaluations(split: Split, arm: Arm, costs: Costs) -> float:
    """Count the evaluations behind a training set, and those that its method needs of the pool."""
    if arm.method not in METHODS:
        return np.nan
    runs = split.measure(arm.solvers, "runs").sum(axis=1).median()
    needs, pool = METHODS[arm.method].measures, len(split.pool)
    solved = pool if needs == "runs" else arm.size
    sampled = pool if needs == "features" else arm.size
    return split.dimension * (solved * runs * costs.budget + sampled * costs.sample(arm.features))


def _columns(name: str, estimate: tuple[float, float, float]) -> dict[str, float]:
    return dict(zip((name, f"{name}_low", f"{name}_high"), estimate, strict=True))
