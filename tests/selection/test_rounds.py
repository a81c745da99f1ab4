"""The model behind the rounds against dense formulas, and the rules that every round keeps."""

from itertools import islice

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bbselect.errors import InputError
from bbselect.selection.regression import NOISE, RegressionSelector, to_logits
from bbselect.selection.rounds.choice import RoundDesign, most_informative
from bbselect.selection.rounds.joint_model import JointModel, completed
from bbselect.selection.rounds.study import candidates, set_aside
from benchmarks.rounds import replay
from tests.selection.test_regression import problems, share_closed


def with_gaps(count=30):
    features, aocc = problems(count)
    is_known = np.random.default_rng(0).random(aocc.shape) < 0.5
    is_known[:10] = is_known[:, 0] = True
    return features, aocc, aocc.where(is_known)


def test_the_estimates_are_the_conditional_means_of_the_joint_normal_distribution():
    features, _, results = with_gaps()
    model, logits = JointModel.fit(features, results), to_logits(results.to_numpy())[0]
    apart = np.linalg.norm(model.points[:, None] - model.points, axis=2)
    joint = np.kron(np.exp(-apart / 3) + NOISE * np.eye(len(apart)), model.covariance)
    centred = (logits - model.means).ravel()
    known = ~np.isnan(centred)
    means = joint[:, known] @ np.linalg.solve(joint[np.ix_(known, known)], centred[known])
    estimates = completed(features, results)
    assert estimates.to_numpy() == pytest.approx(
        model.scores(model.means + means.reshape(logits.shape)), abs=1e-4
    )
    assert estimates.where(results.notna()).equals(results)


@given(st.integers(0, 1000))
def test_each_choice_lowers_the_weighted_variance_most(seed):
    random = np.random.default_rng(seed)
    factor, stakes = random.normal(size=(8, 8)), random.random(8)
    covariance, chosen = factor @ factor.T / 8, []

    def variance_after(rows):
        noisy = covariance[np.ix_(rows, rows)] + NOISE * np.eye(len(rows))
        left = covariance - covariance[:, rows] @ np.linalg.solve(noisy, covariance[rows])
        return np.diag(left) @ stakes

    for _ in range(5):
        others = [row for row in range(8) if row not in chosen]
        chosen.append(min(others, key=lambda row: variance_after([*chosen, row])))
    assert list(islice(most_informative(covariance, stakes), 5)) == chosen


def known_after(design, features, aocc):
    known = aocc * np.nan
    for number in range(1, design.count + 1):
        wanted = design.choose(number, features, known)
        assert not (wanted & known.notna()).any(axis=None)
        known = known.mask(wanted, aocc)
    return known.notna()


@settings(max_examples=8)
@given(st.integers(20, 60), st.integers(1, 4), st.integers(0, 9))
def test_the_rounds_keep_to_the_budget_and_compare_at_least_two(budget, count, seed):
    counts = known_after(RoundDesign(budget, count, seed), *problems(70, seed)).sum(axis=1)
    assert counts.sum() <= 3 * budget
    assert counts.sum() > 3 * (budget - 1) or counts.all()
    assert not (counts == 1).any()


def test_the_runs_go_to_the_close_calls_and_not_to_a_hopeless_optimizer():
    features, aocc = problems(300, noise=0.005)
    is_known = known_after(RoundDesign(40, 4), features, aocc)
    assert is_known["never"].sum() < 15 < 45 < is_known["left"].sum()
    from_the_border = (features["x"] + 0.1).abs()
    assert from_the_border[is_known["left"]].median() < from_the_border.median() / 2
    results = replay(RoundDesign(40, 4), features, aocc)
    assert share_closed(RegressionSelector.fit(features.loc[results.index], results)) > 0.97


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("constant", ["features", "results"])
def test_nothing_to_learn_is_no_error(constant):
    features, aocc = problems(40)
    features, aocc = (features * 0, aocc) if constant == "features" else (features, aocc * 0)
    assert np.isfinite(replay(RoundDesign(20, 2), features, aocc)).all(axis=None)


def test_no_instance_of_a_test_function_is_a_candidate():
    rows = [(d, f"f{f}-i{i}", f) for d in (2, 3) for f in range(1, 25) for i in range(3)]
    table = pd.DataFrame(rows, columns=["dimension", "problem", "function"])
    tested = set_aside(table, 4, 10)
    assert tested.groupby("dimension").size().tolist() == [4, 4]
    assert set(tested["problem"]) < set(set_aside(table, 5, 10)["problem"])
    assert candidates(table, tested).equals(table[~table["function"].isin(tested["function"])])
    with pytest.raises(InputError, match="only 18 of the 72 problems in 2d are held out"):
        set_aside(table, 19, 10)
    with pytest.raises(InputError, match="only 54 problems in 2d are left"):
        set_aside(table, 18, 55)
