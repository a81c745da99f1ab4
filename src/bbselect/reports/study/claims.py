"""Set each of the paper's claims beside what this run measures."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from bbselect.arrays import Floats
from bbselect.assessment.leaders import Mean, difference, leaders
from bbselect.optimizers.registry import PORTFOLIO
from bbselect.reports.wording import joined
from bbselect.selection.complementarity import SEPARATOR

CLOSE = 0.15  # a number is close if it lies within this share of the paper's
_RESAMPLES = 400

ALL_BUT_MODCMA = [name for name in PORTFOLIO if name != "modcma"]
_GAPS_WITHOUT_MODCMA = {2: 0.111, 5: 0.083}
_MOST_COMPLEMENTARY = [
    (2, 1, ["GOMEA", "MultiBFGS", "RCobyla"]),
    (2, 2, ALL_BUT_MODCMA),
    (5, 1, ["DifferentialEvolution", "GOMEA", "MultiBFGS", "RCobyla"]),
]
_KEPT_FEATURES = {
    "ela_meta": 8,
    "ela_distr": 3,
    "ela_level": 6,
    "pca": 0,
    "nbc": 2,
    "disp": 6,
    "ic": 4,
}
_TABLE_1 = {
    "greedy": {24: 6.81, 120: 5.78, 600: 5.18, 1200: 5.04, 1800: 4.82, 3600: 4.60},
    "random": {24: 4.22, 120: 4.35, 600: 4.51, 1200: 4.62, 1800: 4.55, 3600: 4.53},
}


class Claim(NamedTuple):
    """A row of the replication table."""

    claim: str
    paper: str
    ours: str
    interval: str
    verdict: str


class _Estimate(NamedTuple):
    """A measured value, with its 95% interval where there is one."""

    value: float
    low: float = np.nan
    high: float = np.nan

    def texts(self, spec: str) -> tuple[str, str]:
        interval = "" if np.isnan(self.low) else f"{self.low:{spec}} to {self.high:{spec}}"
        value = f"{self.value:{spec}}"
        # A true minus sign, which a spreadsheet does not take for the start of a formula.
        return value.replace("-", "−"), interval.replace("-", "−")


def about_optimizers(
    aocc: pd.DataFrame, is_bbob: pd.Series, dimension: int, families: pd.Series | None = None
) -> Iterator[Claim]:
    """Check the claims on single optimizers. `aocc` is problems by the study's eight optimizers."""
    if dimension in _GAPS_WITHOUT_MODCMA:
        gap = _over_problems(aocc[ALL_BUT_MODCMA], _gap)
        yield _number(f"Gap without modcma, {dimension}d", _GAPS_WITHOUT_MODCMA[dimension], gap)
    if dimension != 2:
        return
    yield _number("Gap with all eight optimizers, 2d", 0.043, _over_problems(aocc, _gap))
    best = leaders(aocc, families)
    verdict = "undecided" if len(best) > 1 and "modcma" in best else _holds(best == ["modcma"])
    yield Claim("The single best solver, 2d", "modcma", joined(best, "or"), "", verdict)
    cobyla_wins = aocc["RCobyla"] > aocc["modcma"]
    for claim, paper, outcomes in (
        ("modcma is best, 2d", 6665 / 11920, aocc["modcma"] == aocc.max(axis=1)),
        ("RCobyla beats modcma, generated, 2d", 395 / 11800, cobyla_wins[~is_bbob]),
        ("RCobyla beats modcma, BBOB, 2d", 59 / 120, cobyla_wins[is_bbob]),
    ):
        if len(outcomes):
            yield _number(claim, paper, _over_problems(outcomes, np.mean), ".1%")


def about_portfolios(portfolios: pd.DataFrame) -> Iterator[Claim]:
    """Check the claims on which portfolios have the widest gap."""
    of_the_eight = (
        portfolios["portfolio"].str.split(SEPARATOR, regex=False).map(set(PORTFOLIO).issuperset)
    )
    for dimension, place, members in _MOST_COMPLEMENTARY:
        rows = portfolios[of_the_eight & (portfolios["dimension"] == dimension)]
        ranked = rows.sort_values("gap", ascending=False)["portfolio"].tolist()
        if (theirs := SEPARATOR.join(sorted(members))) in ranked:
            found = ranked.index(theirs) + 1
            ours = f"{ranked[place - 1]} (the paper's is in place {found} of {len(ranked)})"
            texts = (
                text.replace(SEPARATOR.join(ALL_BUT_MODCMA), "all but modcma")
                for text in (theirs, ours)
            )
            yield Claim(
                f"Portfolio in place {place} by gap, {dimension}d",
                next(texts),
                next(texts),
                "",
                _holds(found == place),
            )


def about_features(audit: pd.DataFrame) -> Iterator[Claim]:
    """Check the claims on how many features are kept."""
    finite = (audit["status"] != "non-finite").sum()
    yield _number("Finite features (the paper counts timings too)", 57, _Estimate(finite), "d")
    kept = audit.loc[audit["status"] == "kept", "feature"].str.partition(".")[0]
    yield _number("Kept features", sum(_KEPT_FEATURES.values()), _Estimate(len(kept)), "d")
    ours = [int((kept == name).sum()) for name in _KEPT_FEATURES]
    theirs = list(_KEPT_FEATURES.values())
    yield Claim(
        f"Kept features of {', '.join(_KEPT_FEATURES)}",
        str(theirs)[1:-1],
        str(ours)[1:-1],
        "",
        _holds(ours == theirs),
    )


def about_diversity(diversity: pd.DataFrame) -> Iterator[Claim]:
    """Check the distances in the paper's Table 1."""
    for (method, size), rows in diversity[diversity["dimension"] == 2].groupby(["method", "size"]):
        if paper := _TABLE_1.get(method, {}).get(size):
            ours = _over_repetitions(rows["mean_distance"])
            yield _number(f"Table 1, {method} sets of {size}", paper, ours, ".2f")


def about_crowded_sets(crowded: pd.DataFrame) -> Iterator[Claim]:
    """Return a row in place of the claims that cannot be checked on crowded sets."""
    for row in crowded[crowded["dimension"] == 2].itertuples():
        if row.method in _TABLE_1:
            claim = f"Table 1 and the selectors, {row.method} sets of {row.size}"
            reason = f"they take {row.taken / row.pool:.0%} of the problems"
            yield Claim(claim, "", reason, "", "withheld")


def about_selectors(gap_closed: pd.DataFrame) -> Iterator[Claim]:
    """Check the claims on which training sets make good selectors."""
    rows = gap_closed[gap_closed["dimension"] == 2].dropna(subset="gap_closed")
    trained, tested = (
        rows[[f"{role}_{part}" for part in ("method", "size", "repetition")]]
        for role in ("train", "test")
    )
    rows = rows[(trained.to_numpy() != tested.to_numpy()).any(axis=1)]
    rows = rows[(rows["test_method"] == "unseen") | (rows["test_size"] == rows["train_size"])]
    # Sets of one method and size are disjoint, but others overlap, which would favour them.
    closed = {
        key: group.groupby("train_repetition")["gap_closed_without_overlap"].mean().dropna()
        for key, group in rows.groupby(["train_method", "train_size", "test_method"])
    }
    if ("random", 24, "unseen") in closed:
        ours = _over_repetitions(closed["random", 24, "unseen"])
        yield _number(
            "Gap closed on unseen problems after random sets of 24, 2d", 0.04, ours, ".1%"
        )
    if len(bbob := rows.query("train_method == 'bbob' and train_size == 120")):
        wins = (bbob["gap_closed"] > 0).sum()
        claim = "Test sets on which the selector trained on BBOB beats the SBS, 2d"
        yield Claim(claim, "0", f"{wins} of {len(bbob)}", "", _holds(wins == 0))
    sizes = sorted(rows.loc[rows["train_method"] == "random", "train_size"].unique())
    comparisons = [
        (
            f"{better} minus {worse} training sets of {size}, on {test} problems",
            (better, size, test),
            (worse, size, test),
        )
        for better, worse, test in (("random", "greedy", "unseen"), ("greedy", "random", "greedy"))
        for size in sizes
    ]
    for claim, first, second in comparisons:
        if first in closed and second in closed:
            yield _sign(
                f"Matching the test set helps: {claim}",
                "above 0",
                _difference(closed[first], closed[second]),
            )
    for small, large in pairwise(sizes):
        first, second = ("greedy", large, "unseen"), ("random", small, "unseen")
        if first in closed and second in closed:
            claim = (
                f"Size makes up for a mismatch: greedy sets of {large} minus random sets of "
                f"{small}, on unseen problems"
            )
            yield _sign(claim, "0 or above", _difference(closed[first], closed[second]))


def _gap(aocc: Floats) -> float:
    return aocc.max(axis=1).mean() - aocc.mean(axis=0).max()


def _over_problems(
    table: pd.DataFrame | pd.Series, statistic: Callable[[Floats], float]
) -> _Estimate:
    """Estimate a statistic, with a bootstrap interval over the problems."""
    values, random = table.to_numpy(float), np.random.default_rng(0)
    resampled = [statistic(random.choice(values, len(values))) for _ in range(_RESAMPLES)]
    return _Estimate(statistic(values), *np.quantile(resampled, [0.025, 0.975]))


def _over_repetitions(values: pd.Series) -> _Estimate:
    """Estimate a mean, with Student's interval over the repetitions."""
    return _estimate(Mean.of(values)) if len(values) else _Estimate(np.nan)


def _difference(first: pd.Series, second: pd.Series) -> _Estimate:
    """Estimate a difference of means, with Welch's interval if both samples vary."""
    if not (first.std() > 0 and second.std() > 0):
        return _Estimate(first.mean() - second.mean())
    return _estimate(difference(first, second))


def _estimate(mean: Mean) -> _Estimate:
    return _Estimate(mean.value, mean.low, mean.high)


def _number(claim: str, paper: float, ours: _Estimate, spec: str = ".3f") -> Claim:
    """Judge a claim that gives a number."""
    is_covered = ours.low <= paper <= ours.high or ours.value == paper
    if abs(ours.value - paper) <= CLOSE * paper:
        verdict = "agrees" if is_covered else "close"
    else:
        verdict = "undecided" if is_covered else "differs"
    return Claim(claim, f"{paper:{spec}}", *ours.texts(spec), verdict)


def _sign(claim: str, paper: str, ours: _Estimate) -> Claim:
    """Judge a claim that a difference is positive."""
    verdict = _holds(ours.low > 0) if ours.low > 0 or ours.high < 0 else "undecided"
    return Claim(claim, paper, *ours.texts(".1%"), verdict)


def _holds(condition: bool) -> str:
    return "agrees" if condition else "differs"
