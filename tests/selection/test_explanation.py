"""Importances and explanations, for functions whose true values are known."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bbselect.errors import InputError
from bbselect.selection.base import Selector
from bbselect.selection.selectors import fit_selector
from tests.selection.test_regression import problems


class Formula(Selector):
    score_name = "formula"

    def __init__(self, lead):
        self.lead = lead

    def scorer(self):
        return lambda x: pd.DataFrame({"a": self.lead(x), "b": 0, "c": -99}).add(x["level"], axis=0)


@given(st.integers(0, 1000))
def test_contributions_are_the_shapley_values_over_all_orders(seed):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.normal(size=(4, 4)), columns=["x", "y", "z", "level"])
    problem, others = table.iloc[0], table[1:]

    def lead(row):
        return row["x"] * row["y"] + np.sin(row["z"]) - row["y"] * row["z"] ** 2

    why = Formula(lead).explain(problem, others, seed)
    exact, orders = dict.fromkeys(table, 0.0), list(permutations(table))
    for order in orders:
        mixed = {name: column.to_numpy() for name, column in others.items()}
        for name in order:
            before, mixed[name] = np.mean(lead(mixed)), problem[name]
            exact[name] += np.sign(lead(problem)) * (np.mean(lead(mixed)) - before) / len(orders)
    assert (why.chosen, why.runner_up) == (("a", "b") if lead(problem) > 0 else ("b", "a"))
    assert why.contributions["contribution"].to_dict() == pytest.approx(exact, abs=1e-9)
    assert why.lead == pytest.approx(why.usual_lead + sum(exact.values()))


def test_importance_is_in_proportion_to_the_effect_on_the_choice():
    features = problems(300)[0]
    selector = Formula(lambda row: 3 * row["x"] + row["u"])
    table = selector.importances(features)
    expected = {"x": 0.75, "u": 0.25, "level": 0, "v": 0, "w": 0}
    assert table["importance"].to_dict() == pytest.approx(expected, abs=0.03)
    assert table.loc["x", "choices_changed"] > 0.3
    assert table.loc["level", "choices_changed"] == 0


def test_a_selector_that_knows_one_optimizer_says_so():
    features, aocc = problems(20)
    selector = fit_selector("classifier", features, aocc.assign(never=1.0))
    assert not selector.importances(features).any(axis=None)
    assert str(selector.explain(features.iloc[0], features)) == (
        "The selector chooses never, which won on all its training problems."
    )


def test_too_little_to_compare_with_is_named():
    features, selector = problems(5)[0], Formula(lambda row: row["x"])
    with pytest.raises(InputError, match="at least two problems"):
        selector.importances(features[:1])
    with pytest.raises(InputError, match="at least one other problem"):
        selector.explain(features.iloc[0], features[:0])
    with pytest.raises(InputError, match="lacks the feature u"):
        selector.explain(features.iloc[0].drop("u"), features)
