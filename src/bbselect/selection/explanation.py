"""Feature importances and explanations, which need nothing of a selector but its scores."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bbselect.arrays import Floats
from bbselect.errors import InputError

Scorer = Callable[[pd.DataFrame], pd.DataFrame]
"""Turns a table of problems by features into one of problems by optimizers."""

_MOST_PROBLEMS_SHUFFLED = 300
_MOST_CONTRASTS = 100
_ROWS_AT_ONCE = 2000  # bounds the memory that a kernel model needs
_FEATURES_SHOWN = 8


@dataclass(frozen=True)
class Explanation:
    """Why a selector prefers one optimizer to the next best. Print it for a summary.

    Attributes:
        chosen: The optimizer that the selector chooses.
        runner_up: The best of the others, or None if the selector knows no other.
        score_name: What the selector's scores are.
        lead: The score of `chosen` less that of `runner_up`, on this problem.
        usual_lead: The mean of that difference on the other problems.
        contributions: A row per feature, the strongest first, with its `value`, its `usual_value`
            (the median of the others) and its `contribution`. These add up to `lead - usual_lead`.
    """

    chosen: str
    runner_up: str | None
    score_name: str
    lead: float
    usual_lead: float
    contributions: pd.DataFrame

    @property
    def summary(self) -> str:
        if self.runner_up is None:
            return f"The selector chooses {self.chosen}, which won on all its training problems."
        return (
            f"The selector chooses {self.chosen}. In the {self.score_name} it leads "
            f"{self.runner_up} by {self.lead:z.3f} here, and by {self.usual_lead:z.3f} on an "
            "average problem."
        )

    def __str__(self) -> str:
        strongest = self.contributions.query("contribution != 0").head(_FEATURES_SHOWN)
        if strongest.empty:
            return self.summary
        table = strongest.to_string(float_format="{:.3g}".format)
        return f"{self.summary} These features explain most of the difference:\n{table}"


def shuffle_features(score: Scorer, features: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Compute the permutation importance of each feature. See `Selector.importances`."""
    if len(features) < 2:
        raise InputError("Importances need at least two problems to shuffle the features among.")
    random = np.random.default_rng(seed)
    rows = random.permutation(len(features))[:_MOST_PROBLEMS_SHUFFLED]
    sample = features.iloc[rows].reset_index(drop=True)
    # The rows are in random order, so each may take its neighbour's value, and none keeps its own.
    donors = sample.iloc[np.roll(sample.index, 1)].reset_index(drop=True)
    before = score(sample).to_numpy(float)
    effects = {}
    for name in sample:
        shuffled = sample.copy()
        shuffled[name] = donors[name]
        after = score(shuffled).to_numpy(float)
        # What raises the scores of all optimizers alike has no part in the choice.
        change = after - before - (after - before).mean(axis=1, keepdims=True)
        effects[name] = np.abs(change).mean(), (after.argmax(1) != before.argmax(1)).mean()
    table = pd.DataFrame(effects, ["importance", "choices_changed"]).T.rename_axis("feature")
    table["importance"] /= table["importance"].sum() or 1.0
    return table.sort_values("importance", ascending=False, kind="stable")


def explain_lead(
    score: Scorer, score_name: str, chosen: str, problem: pd.Series, others: pd.DataFrame, seed: int
) -> Explanation:
    """Share out the chosen optimizer's lead among the features, as their Shapley values."""
    if others.empty:
        raise InputError("An explanation needs at least one other problem to contrast with.")
    scores = score(problem.to_frame().T).iloc[0].drop(chosen)
    runner_up = None if scores.empty else scores.idxmax()

    def lead(points: Floats) -> Floats:
        parts = np.array_split(points, 1 + len(points) // _ROWS_AT_ONCE)
        table = pd.concat(score(pd.DataFrame(part, columns=others.columns)) for part in parts)
        return table[chosen].to_numpy(float) - table[runner_up or chosen].to_numpy(float)

    random = np.random.default_rng(seed)
    contrasts = random.permutation(others.to_numpy(float))[:_MOST_CONTRASTS]
    shares, usual_lead = _shapley_values(lead, problem.to_numpy(), contrasts, random)
    table = pd.DataFrame(
        {"value": problem, "usual_value": others.median(), "contribution": shares}, others.columns
    )
    table = table.sort_values("contribution", key=abs, ascending=False, kind="stable")
    own_lead = lead(problem.to_numpy()[None]).item()
    contributions = table.rename_axis("feature")
    return Explanation(chosen, runner_up, score_name, own_lead, usual_lead, contributions)


def _shapley_values(
    function: Callable[[Floats], Floats],
    point: Floats,
    contrasts: Floats,
    random: np.random.Generator,
) -> tuple[Floats, float]:
    """Return each coordinate's Shapley value, and the function's mean on the contrasts.

    A walk leads from a contrast to the point by changing one coordinate at a time, and credits each
    with the step that it causes. Every contrast is walked in a random order and in its reverse,
    which makes the estimate exact if no more than two coordinates interact at a time.
    """
    count = len(point)
    turns = random.permuted(np.tile(np.arange(count), (len(contrasts), 1)), axis=1)
    turns, starts = np.r_[turns, count - 1 - turns], np.r_[contrasts, contrasts]
    is_changed = turns[:, None, :] < np.arange(count + 1)[:, None]  # (walks, stops, coordinates)
    stops = np.where(is_changed, point, starts[:, None, :])
    values = function(stops.reshape(-1, count)).reshape(len(turns), count + 1)
    steps = np.take_along_axis(np.diff(values, axis=1), turns, axis=1)
    return steps.mean(axis=0), float(values[:, 0].mean())
