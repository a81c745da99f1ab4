"""What every selector must do."""

import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from bbselect.datasets.selectors import SelectorsDataset
from bbselect.errors import InputError
from bbselect.selection.estimators import new_estimator
from bbselect.selection.peers import PEERS, peer_choices
from bbselect.selection.selectors import fit_selector
from tests.selection.test_regression import problems, share_closed

STRENGTH = "alpha" if "alpha" in LogisticRegression().get_params() else "C"
SETTINGS = {
    "classifier": {},
    "regression": {},
    "pairwise": {STRENGTH: 1.0},
    "ExtraTreesRegressor": {"n_estimators": 10},
    "SVR": {"epsilon": 0.01},  # predicts one target only
    "LogisticRegression": {},
    "XGBRegressor": {"n_estimators": 10},
    "XGBClassifier": {"n_estimators": 10},
    "sklearn.linear_model:RidgeClassifier": {},  # gives no probabilities
}


@pytest.mark.parametrize("name", SETTINGS)
def test_it_learns_and_chooses_the_same_after_storage(name, tmp_path):
    features, aocc = problems(150)
    selector = fit_selector(name, features, aocc, SETTINGS[name])
    assert share_closed(selector) > 0.85
    dataset, label = SelectorsDataset(tmp_path / "selectors.parquet"), (2, "random", 150, 1)
    dataset.save({label: selector})
    asked = problems(200, seed=2)[0]
    assert dataset.load()[label].select(asked).equals(selector.select(asked))


@pytest.mark.parametrize("name", SETTINGS)
def test_it_names_the_feature_that_decides(name):
    features, aocc = problems(60)
    selector = fit_selector(name, features, aocc, SETTINGS[name])
    assert selector.importances(features).index[0] == "x"
    why = selector.explain(features.loc[features["x"].idxmin()], features[:20])
    assert (why.chosen, why.contributions.index[0]) == ("left", "x")
    assert why.contributions["contribution"].sum() == pytest.approx(why.lead - why.usual_lead)


@pytest.mark.parametrize("name", SETTINGS)
def test_a_solver_that_always_wins_is_always_chosen(name):
    features, aocc = problems(30)
    selector = fit_selector(name, features, aocc.assign(never=1.0, twin=aocc["left"]))
    assert set(selector.select(features)) == {"never"}


def test_pairwise_weighs_a_rare_large_win_above_frequent_small_ones():
    features = pd.DataFrame({"x": [0.0] * 50 + [1.0] * 50})
    aocc = pd.DataFrame({"steady": 0.5, "bold": [0.49] * 40 + [1.0] * 10 + [0.0] * 50})
    assert fit_selector("pairwise", features, aocc).select(features)[0] == "bold"
    assert fit_selector("classifier", features, aocc).select(features)[0] == "steady"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("strength", [None, 0.01])
def test_pairwise_is_scikit_learns_regression_with_a_strong_penalty_or_the_given_one(strength):
    features, aocc = problems(40)
    aocc, asked = aocc[["right", "left"]], problems(500, seed=1)[0]
    settings = {STRENGTH: strength} if strength else {}
    selector = fit_selector("pairwise", features, aocc, settings)
    oracle = LogisticRegression(**{STRENGTH: strength or {"C": 0.1, "alpha": 10}[STRENGTH]})
    lead = (aocc["right"] - aocc["left"]).abs()
    oracle.fit(selector.scaling(features), aocc.idxmax(axis=1), lead / lead.mean())
    assert selector.select(asked).tolist() == oracle.predict(selector.scaling(asked)).tolist()


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("ExtraTreeRegresor", {}, "Did you mean 'ExtraTreeRegressor'"),
        ("collections.Counter", {}, "Unknown selector"),
        ("Ridge", {"alfa": 1}, "alfa"),
        ("Ridge", {"alpha": -1}, "alpha"),
    ],
)
def test_an_estimator_that_cannot_be_built_is_named(name, settings, message):
    with pytest.raises(InputError, match=message):
        new_estimator(name, settings, 0)


def test_too_few_problems_for_an_estimator_are_named():
    features, aocc = problems(3)
    with pytest.raises(InputError, match="cannot learn from 3 problems"):
        fit_selector("KNeighborsRegressor", features, aocc).select(features)


@pytest.mark.parametrize("name", PEERS)
def test_the_peers_maximise(name):
    pytest.importorskip("asf")
    features, aocc = (table.rename(index=str) for table in problems(60, noise=0))
    chosen = peer_choices(name, features, aocc, features, 0)
    assert (chosen == aocc.idxmax(axis=1)).mean() > 0.9
