import numpy as np
import pandas as pd

from bbselect.selection.classifier import ClassifierSelector

FEATURES = pd.DataFrame({"x[0] < y": np.linspace(0, 1, 40)})
X = FEATURES.iloc[:, 0]


def test_learns_the_winner_when_an_algorithm_never_wins():
    aocc = pd.DataFrame({"a": 1 - X, "b": 0.1, "c": X})
    choices = ClassifierSelector.fit(FEATURES, aocc).select(FEATURES)
    assert choices.tolist() == ["a"] * 20 + ["c"] * 20


def test_one_algorithm_that_always_wins_is_always_chosen():
    aocc = pd.DataFrame({"a": X, "b": 2.0})
    assert set(ClassifierSelector.fit(FEATURES, aocc).select(FEATURES)) == {"b"}


def test_a_tie_goes_to_the_better_mean_or_the_first():
    aocc = pd.DataFrame({"a": np.where(X < 0.5, 0.5, 0.0), "b": 0.5})
    assert ClassifierSelector.fit(FEATURES, aocc).algorithms == ["b"]
    assert ClassifierSelector.fit(FEATURES, aocc, "first").algorithms == ["a", "b"]
