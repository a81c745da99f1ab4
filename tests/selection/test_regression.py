import numpy as np
import pandas as pd
import pytest
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import Matern

from bbselect.errors import InputError
from bbselect.selection import regression
from bbselect.selection.gap import achieved
from bbselect.selection.regression import RegressionSelector


def problems(count, seed=0, noise=0.02):
    """`x` decides the winner, `level` moves all algorithms alike, and the rest is idle."""
    random = np.random.default_rng(seed)
    features = pd.DataFrame(random.uniform(-1, 1, (count, 5)), columns=["x", "level", *"uvw"])
    x = features["x"]
    aocc = pd.DataFrame({"left": -0.1 * x, "right": 0.1 * x + 0.02, "never": 0 * x - 0.1})
    aocc = aocc.add(0.5 + 0.2 * features["level"], axis=0) + random.normal(0, noise, (count, 3))
    return features, aocc.clip(0, 1)


def share_closed(selector):
    features, aocc = problems(1000, seed=1, noise=0)
    gain = achieved(aocc, selector.select(features)) - aocc["right"]
    return gain.mean() / (aocc.max(axis=1) - aocc["right"]).mean()


def test_weights_and_errors_equal_those_of_refitting_with_scikit_learn():
    random = np.random.default_rng(0)
    points, targets = random.random((12, 3)), random.random((12, 2))
    kernel = regression.kernel_of(regression.distances(points, points))
    weights, errors = regression._regress(kernel, targets, np.r_[0, np.arange(11) % 3 + 1])
    oracle = GaussianProcessRegressor(
        Matern(regression._LENGTH, nu=0.5), alpha=regression.NOISE, optimizer=None
    )
    assert weights == pytest.approx(oracle.fit(points, targets).alpha_, abs=1e-5)
    left_out = targets[0] - oracle.fit(points[1:], targets[1:]).predict(points[:1])[0]
    assert errors[0] == pytest.approx(left_out, abs=1e-5)
    group = np.arange(12) % 3 == 1
    predicted = oracle.fit(points[~group], targets[~group]).predict(points[group])
    assert errors[group] == pytest.approx(targets[group] - predicted, abs=1e-5)


def test_instances_of_a_training_function_do_not_shrink_the_uncertainty():
    features, aocc = problems(100, noise=0.1)
    groups = np.tile(np.arange(100), 4)
    selector = RegressionSelector.fit(features.iloc[groups], aocc.iloc[groups], groups=groups)
    features, aocc = problems(1000, seed=1, noise=0.1)
    errors = selector.predict(features) - aocc
    assert (errors / selector.uncertainty(features)).stack().std() == pytest.approx(1, abs=0.2)


def test_it_finds_the_feature_that_decides():
    selector = RegressionSelector.fit(*problems(200))
    assert selector.sbs == "right"
    assert selector.features[selector.stretch.argmax()] == "x"
    assert share_closed(selector) > 0.95


def test_solvers_need_no_problem_in_common():
    features, aocc = problems(450)
    selector = RegressionSelector.fit(features, aocc.where(np.tile(np.eye(3) > 0, (150, 1))))
    assert share_closed(selector) > 0.9
    assert (selector.uncertainty(features, relative_to="right")["left"] > 0).all()


def test_a_newcomer_is_not_flattered_by_having_run_on_easy_problems():
    features, aocc = problems(400)
    aocc["never"] = aocc["never"].where(features["level"] > 0.6)
    selector = RegressionSelector.fit(features, aocc)
    assert selector.sbs == "right"
    assert share_closed(selector) > 0.9


@pytest.mark.parametrize("noise", [0.03, 0.1])
def test_uncertainty_is_the_size_of_the_errors_on_new_problems(noise):
    selector = RegressionSelector.fit(*problems(300, noise=noise))
    features, aocc = problems(1000, seed=1, noise=noise)
    errors = selector.predict(features) - aocc
    assert (errors / selector.uncertainty(features)).stack().std() == pytest.approx(1, abs=0.15)
    leads = errors["left"] - errors["right"]
    stated = selector.uncertainty(features, relative_to="right")["left"]
    assert (leads / stated).std() == pytest.approx(1, abs=0.15)


def test_broken_features_are_dropped_in_training_and_bridged_later():
    features, aocc = problems(100)
    selector = RegressionSelector.fit(features.assign(u=np.inf, v=1.0), aocc)
    assert selector.features == ["x", "level", "w"]
    odd = features.assign(w=np.nan, level=-np.inf)
    assert selector.predict(odd).stack().between(0, 1).all()
    with pytest.raises(InputError, match="not given: w"):
        selector.predict(features.drop(columns="w"))


def test_results_need_not_lie_between_0_and_1():
    features, aocc = problems(200)
    assert share_closed(RegressionSelector.fit(features, 500 * aocc - 1000)) > 0.95


def test_one_problem_is_enough_to_name_its_winner():
    features, aocc = problems(5)
    chosen = RegressionSelector.fit(features[:1], aocc[:1]).select(features)
    assert set(chosen) == {aocc.iloc[0].idxmax()}


def test_results_that_it_cannot_use_are_named():
    features, aocc = problems(5)
    with pytest.raises(InputError, match="result of left"):
        RegressionSelector.fit(features, aocc.assign(left=np.nan))
    with pytest.raises(InputError, match="same problems"):
        RegressionSelector.fit(features, aocc[:3])
