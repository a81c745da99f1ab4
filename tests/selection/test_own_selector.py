"""Selectors that a user writes, named as `module:Class`."""

from pathlib import Path

import numpy as np
import pytest

from bbselect.datasets.selectors import SelectorsDataset
from bbselect.errors import InputError
from bbselect.selection.selectors import check_selector, fit_selector
from tests.selection.test_regression import problems, share_closed

SOURCE = """
import numpy as np
import pandas as pd

class Rule:
    def __init__(self, edge=0.0, seed=None):
        self.edge, self.seed = edge, seed
    def fit(self, features, performance):
        del features["x"]
    def select(self, features):
        return pd.Series(np.where(features["x"] > self.edge, "right", "left"))[::-1]

class Lines:
    def fit(self, features, performance):
        self.slopes = pd.DataFrame(np.linalg.lstsq(features.assign(one=1), performance)[0])
        self.slopes.columns = performance.columns
    def predict(self, features):
        return (features.assign(one=1).to_numpy() @ self.slopes).iloc[:, ::-1]

class Dice(Rule):
    def fit(self, features, performance):
        self.edge = np.random.uniform(-1, 1) / self.seed

class Stranger(Rule):
    def select(self, features):
        return ["lefty"] * len(features)

class Short(Rule):
    def select(self, features):
        return "left"

class Names(Lines):
    def predict(self, features):
        return np.array(["left"] * len(features))

class Broken(Rule):
    def fit(self, features, performance):
        return 1 / 0
"""


@pytest.fixture(autouse=True)
def _module(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("choosers.py").write_text(SOURCE)


def trained(name, **settings):
    check_selector(name, settings, 1)
    return fit_selector(name, *problems(100), settings, seed=1)


@pytest.mark.parametrize("name", ["choosers:Rule", "choosers:Lines"])
def test_it_chooses_is_stored_and_is_explained(name):
    dataset, label = SelectorsDataset("selectors.parquet"), (2, "random", 100, 1)
    dataset.save({label: trained(name)})
    selector, features = dataset.load()[label], problems(50)[0].rename(index=str)
    assert share_closed(selector) > 0.9
    assert selector.importances(features).index[0] == "x"
    why = selector.explain(features.loc[features["x"].idxmax()], features)
    assert (why.chosen, why.contributions.index[0]) == ("right", "x")


def test_settings_and_the_seed_reach_it_and_every_fit_is_the_same():
    features = problems(200)[0]
    assert set(trained("choosers:Rule", edge=2).select(features)) == {"left"}
    selector = trained("choosers:Dice")
    assert selector.select(features).equals(selector.select(features))


def test_an_edit_takes_effect_in_the_same_process():
    assert share_closed(trained("choosers:Rule")) > 0.9
    Path("choosers.py").write_text(SOURCE.replace("> self.edge", "< self.edge"))
    assert share_closed(trained("choosers:Rule")) < 0


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("chooser:Rule", {}, "There is no module chooser"),
        ("choosers:Ruler", {}, "no attribute 'Ruler'"),
        ("choosers:np", {}, "must be a class with the method `fit`"),
        ("choosers:Rule", {"egde": 1}, "egde"),
        ("choosers:Stranger", {}, "chose 'lefty', which is not one of left, right, never"),
        ("choosers:Short", {}, "one name for each of the 3 problems"),
        ("choosers:Names", {}, "A method that returns names is `select`"),
        ("choosers:Broken", {}, r"ZeroDivisionError.*choosers.py, line 38"),
        ("XGBRegressor", {"max_dept": 2}, "Did you mean 'max_depth'"),
        ("xgboost:XGBClassifier", {"max_depth": -1}, "do not suit"),
    ],
)
def test_a_mistake_is_named(name, settings, message):
    with pytest.raises(InputError, match=message):
        trained(name, **settings).select(problems(3)[0])


def test_it_sees_finite_features_only():
    features, aocc = problems(100)
    gappy = features.assign(never=np.nan, seldom=[np.inf, np.nan, *range(98)])
    selector = fit_selector("choosers:Lines", gappy, aocc)
    assert "never" not in selector.features
    assert selector.features["seldom"][:3].tolist() == [48.5, 48.5, 0]
    score = selector.scorer()
    assert score(gappy.assign(seldom=-np.inf)).equals(score(gappy.assign(seldom=48.5)))
