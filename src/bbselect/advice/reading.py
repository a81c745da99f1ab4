"""Chooses an optimizer from a sample, and words the reason for the choice."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from bbselect.advice.advisor import Advisor, Judgement, Verdict
from bbselect.advice.design import FEWEST_POINTS_FACTOR, MOST_FAILURES, even_parts, fewest_usable
from bbselect.advice.doubts import FALSE_ALARMS
from bbselect.advice.resolution import (
    ROBUST_OPTIMIZERS,
    Probe,
    find_probes,
    is_probe_step,
    resolves_steps,
)
from bbselect.arrays import Floats
from bbselect.optimizers.names import AUTO
from bbselect.problems.box import Box

_ROUNDING = 1e-10  # of a value's size: two values of one point may differ this much
_NOT_RESOLVED = (
    "it may rely on tiny steps, and a probe near the best point shows that the function does not "
    "resolve them, so it may stall. The usual causes are float32, rounded inputs or values, a "
    "large offset, noise, ripples and plateaus."
)
_NOT_PROBED = (
    "it may rely on tiny steps, so rounding or noise can stall it, and these points cannot rule "
    "either out. Given the function itself, `bb.recommend` probes for that."
)


class Reading(NamedTuple):
    algorithm: str
    abstained: bool
    reason: str
    ranking: pd.DataFrame


def abstention(advisor: Advisor, reason: str) -> Reading:
    """Advise the fallback, with the ranking that holds before any sample is seen."""
    basis = f"The ranking is the mean over the training problems in {advisor.dimension}d."
    return Reading(advisor.fallback, True, f"{reason} {basis}", advisor.overall)


def without_selector(nearest: Advisor, dimension: int) -> Reading:
    """Advise `auto`, which needs no sample. No selector predicts its AOCC."""
    reason = (
        f"{AUTO} chooses among optimizers during the run, so it needs no sample. The ranking of "
        f"the others is the mean over the training problems in {nearest.dimension}d, because there "
        f"is no selector for dimension {dimension}."
    )
    names = list(dict.fromkeys([AUTO, *nearest.overall.index]))
    return Reading(AUTO, False, reason, nearest.overall.reindex(names))


def read(advisor: Advisor, box: Box, points: Floats, values: Floats, seed: int) -> Reading:
    """The points (n, d) lie in the box, and lower values (n,) are better."""
    distinct, of_row = np.unique(points, axis=0, return_inverse=True)
    by_point = pd.Series(values).where(np.isfinite(values)).groupby(of_row)
    lowest, highest = by_point.min().to_numpy(), by_point.max().to_numpy()
    is_noisy = (highest / 2 - lowest / 2 > _ROUNDING * np.abs(lowest)).any()
    probes = find_probes(distinct, box)
    is_resolved = _is_resolved(probes, lowest)
    is_spread = ~is_probe_step(probes, len(distinct))
    distinct, lowest = box.to_standard(distinct[is_spread]), lowest[is_spread]
    has_value = ~np.isnan(lowest)
    failures, count = int((~has_value).sum()), int(has_value.sum())
    if failures > MOST_FAILURES * len(points):
        return abstention(
            advisor,
            f"{failures} of {len(distinct)} points have no finite value, and every training "
            "problem has one everywhere.",
        )
    distinct, lowest = distinct[has_value], lowest[has_value]
    if is_noisy:
        return abstention(
            advisor,
            "The function is noisy: one point gave different values. That is unlike the training "
            "problems, and misleads the optimizers that take differences.",
        )
    if count < fewest_usable(advisor.dimension):
        fewest = FEWEST_POINTS_FACTOR * advisor.dimension
        return abstention(
            advisor, f"{count} distinct points are too few: {advisor.dimension}d needs {fewest}."
        )
    if lowest.min() == lowest.max():
        return abstention(advisor, "The function is constant on the sample.")
    if not (parts := list(even_parts(distinct, advisor.cells, seed))):
        return abstention(
            advisor,
            "The points do not fill the box evenly: they are clustered, as an optimizer's are, or "
            "on a coarse grid. Advice needs a random, Latin hypercube or Sobol sample.",
        )
    judgement = advisor.judge((distinct[rows], lowest[None, rows]) for rows in parts)
    reading, used = _explain(advisor, judgement), sum(map(len, parts))
    guarded = advisor.guard(judgement, [bool(is_resolved)])
    doubt = _NOT_PROBED if is_resolved is None else _NOT_RESOLVED
    if guarded.verdict[0] == Verdict.UNRESOLVED and reading.algorithm != advisor.fallback:
        reason = f"{reading.reason} But {reading.algorithm} is passed over: {doubt}"
        reading = Reading(guarded.algorithm[0], True, reason, reading.ranking)
    elif not is_resolved and reading.algorithm not in ROBUST_OPTIMIZERS:
        warning = f"The portfolio has no optimizer known to be safer, but beware: {doubt}"
        reading = reading._replace(reason=f"{reading.reason} {warning}")
    notes = [
        *[f"Points without a finite value were left out: {failures}."] * (failures > 0),
        *[f"Of {count:,} points, {used:,} that fill the box evenly were used."] * (used < count),
    ]
    return reading._replace(reason=" ".join([reading.reason, *notes]))


def _is_resolved(probes: list[Probe], values: Floats) -> bool | None:
    """Whether the best complete probe was passed, or None if the sample has no such probe."""
    whole = [probe for probe in probes if (probe.steps >= 0).all()]
    if not whole:
        return None
    anchor, steps = min(whole, key=lambda probe: values[probe.anchor])
    return resolves_steps(values[steps] - values[anchor])


def _explain(advisor: Advisor, judgement: Judgement) -> Reading:
    verdict, sbs, budget = judgement.verdict[0], advisor.sbs, advisor.budget
    if verdict == Verdict.NO_STRUCTURE:
        return abstention(
            advisor,
            "Neighbouring points are no more alike than chance would make them: the function is "
            "noise, nearly flat, or too rugged to judge from this sample.",
        )
    if verdict == Verdict.UNLIKE:
        return abstention(
            advisor,
            "The function is unlike the training problems: its features lie farther from them "
            f"than {1 - FALSE_ALARMS:.0%} of them lie from each other.",
        )
    tables = judgement.expected, judgement.uncertainty
    ranking = pd.concat([table.iloc[0] for table in tables], axis=1, keys=list(advisor.overall))
    ranking = ranking.sort_values("expected_aocc", ascending=False, kind="stable")
    expected = judgement.expected.iloc[0]
    lead = (
        f"{expected.idxmax()} is expected to gain {expected.max() - expected[sbs]:.3f} in AOCC "
        f"over the single best solver, {sbs}, on a budget of {budget:,} evaluations."
    )
    reasons = {
        Verdict.SWITCH: lead,
        Verdict.STAY: f"{sbs}, the single best solver, is also expected to do best on this "
        f"function, on a budget of {budget:,} evaluations.",
        Verdict.WITHIN_NOISE: f"{lead} That is within noise: on unseen problems, leads this "
        "uncertain brought no significant gain.",
    }
    abstained = verdict == Verdict.WITHIN_NOISE
    return Reading(judgement.algorithm[0], abstained, reasons[verdict], ranking)
