"""Put the results of a comparison into words. Only what an interval decides is called best."""

from collections.abc import Sequence
from math import isinf, isnan

import numpy as np

from bbselect.assessment.comparison import Comparison
from bbselect.assessment.speedups import Speedup
from bbselect.reports.wording import counted, some_of


def measure_name(comparison: Comparison) -> str:
    final = f"final {comparison.description.precision}"
    return "AOCC" if comparison.measure == "aocc" else final


def best_or_tied(leaders: Sequence[str], everyone: Sequence[str]) -> str:
    """Name the best optimizer, or those between which the data do not decide."""
    if len(leaders) == 1:
        return leaders[0]
    if len(leaders) == len(everyone):
        return "undecided"
    return f"undecided between {some_of(leaders)}"


def best_at(comparison: Comparison, budget: int) -> str:
    """Name the optimizer with the best precision after this many evaluations."""
    if np.isinf(comparison.precisions_at(budget)).all():
        return f"unknown, as no run is below {comparison.targets.values[0]:g} by then"
    return best_or_tied(comparison.scores_at(budget).leaders, comparison.algorithms)


def verdict(comparison: Comparison) -> str:
    """Say which optimizer is best, with the scores of the first two."""
    scores, leaders = comparison.scores, comparison.scores.leaders
    first, *others = scores.means.index
    if comparison.measure == "aocc":
        mean, values = "mean AOCC", scores.means.map("{:.3f}".format)
    else:
        mean = f"geometric mean {measure_name(comparison)}"
        values = (10**-scores.means).map(precision_text)
    if not others:
        return f"Only {first} ran. Its {mean} is {values[first]}."
    figures = f"{values[first]}, against {values[others[0]]} for {others[0]}"
    if len(leaders) == 1:
        return f"{first} is best: its {mean} is {figures}."
    return f"Undecided between {some_of(leaders)}. The {mean} of {first} is {figures}."


def speed_verdict(first: str, second: str, ratio: Speedup) -> str:
    """Say how many times fewer evaluations one optimizer needs than the other."""
    factor, low, high = ratio[:3]
    if isnan(factor):
        return f"{first} and {second} reach no target in common after their first evaluation."
    if factor == low == high == 1:
        return f"{first} and {second} need equally many evaluations."
    if factor < 1:
        first, second, factor, low, high = second, first, 1 / factor, 1 / high, 1 / low
    shared = f"On the {ratio.reached_by_both:.0%} of targets that both reach"
    claim = f"{first} needs {times(factor)} times fewer evaluations than {second}"
    interval = "no interval" if isnan(low) else f"95% interval {times(low)} to {times(high)}"
    if low > 1:
        return f"{shared}, {claim} ({interval})."
    return f"{shared}, {claim}, which may be chance ({interval})."


def scope(comparison: Comparison) -> str:
    """Say what the intervals and tests take for chance."""
    functions = counted(len(comparison.functions), "function")
    if comparison.scores.over_functions:
        return (
            f"Intervals and tests take the {functions} as the sample, so a lead counts only if it "
            "should carry over to other functions like these."
        )
    return (
        f"With only {functions}, intervals and tests take the runs as the sample, so they say "
        "nothing about other functions."
    )


def times(factor: float) -> str:
    """Write a ratio with at least two significant digits."""
    if factor >= 9.95:  # what would round to "10."
        return f"{factor:,.0f}"
    return f"{factor:.2f}" if 0.1 <= factor < 2 else f"{factor:#.2g}"


def precision_text(precision: float) -> str:
    return (
        "inf" if isinf(precision) else f"{precision:.2e}".replace("e+0", "e").replace("e-0", "e-")
    )
