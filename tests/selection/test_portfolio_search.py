"""The search, its held-out scores and the effects of modules, against known answers."""

from itertools import combinations, permutations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from bbselect.assessment.averages import average_runs
from bbselect.assessment.measures import Measure
from bbselect.running.targets import HITTING_TIME_COLUMNS
from bbselect.selection.portfolios.evidence import Evidence
from bbselect.selection.portfolios.module_effects import module_effects
from bbselect.selection.portfolios.search import best_portfolios
from bbselect.selection.portfolios.tables import best_over_dimensions, search_portfolios


def performance_of(runs, dimension=2):
    """The study's table for scores (problems, optimizers, runs)."""
    index = pd.MultiIndex.from_product(map(range, runs.shape), names=["problem", "number", "run"])
    table = pd.DataFrame({"aocc": runs.ravel()}, index).reset_index()
    names = table["number"].map("a{:03}".format)
    return average_runs(table.assign(dimension=dimension, algorithm=names, engine="", precision=1))


@given(st.integers(0, 2**32), st.integers(1, 40), st.integers(1, 12), st.booleans())
def test_finds_the_best_of_all_subsets(seed, problems, optimizers, has_ties):
    scores = np.random.default_rng(seed).normal(size=(problems, optimizers))
    scores = scores.round() if has_ties else scores
    found = list(best_portfolios(scores, 10))
    assert [len(set(it)) for it in found] == list(range(1, min(10, optimizers) + 1))
    for members in found:
        subsets = list(combinations(range(optimizers), len(members)))
        best = scores[:, subsets].max(axis=2).mean(axis=0).max()
        assert scores[:, members].max(axis=1).mean() == pytest.approx(best, abs=1e-11)


def test_gives_up_the_generalist_that_a_greedy_search_would_keep():
    scores = np.array([[0.6, 1, 0], [0.6, 0, 1]])
    assert [sorted(it) for it in best_portfolios(scores, 2)] == [[0], [1, 2]]


def test_useless_places_go_to_the_best_means():
    scores = np.array([[1, 5, 2, 4, 3]]) + np.arange(3)[:, None]
    assert list(best_portfolios(scores, 3))[-1].tolist() == [1, 3, 4]


def test_finds_five_specialists_among_a_thousand_optimizers():
    random = np.random.default_rng(0)
    scores, specialists = random.uniform(0.4, 0.6, (50, 1000)), [3, 250, 251, 777, 999]
    scores[:, specialists] = np.tile(np.eye(5), (10, 1))
    assert sorted(list(best_portfolios(scores, 5))[-1]) == specialists


def test_luck_shows_in_the_vbs_and_not_on_the_held_out_runs():
    runs = np.random.default_rng(0).exponential(0.1, (300, 30, 5))
    table = search_portfolios(performance_of(runs))[0].set_index("size")
    assert table.index.tolist() == [*range(1, 11), 30]
    assert table.loc[30, "vbs_aocc"] - table.loc[1, "vbs_aocc"] > 0.09
    assert table["aocc"].to_numpy() == pytest.approx(0.1, abs=0.015)


def test_the_interval_of_a_gain_holds_zero_among_equal_optimizers():
    """At 95%, more than five misses in 40 trials have a chance of 1.4%."""
    misses = 0
    for seed in range(40):
        runs = np.random.default_rng(seed).exponential(0.1, (60, 3, 2))
        row = search_portfolios(performance_of(runs))[0].iloc[-1]
        misses += not row["gain_low"] < 0 < row["gain_high"]
    assert misses <= 5


def test_real_specialists_beat_optimizers_that_are_only_erratic():
    random = np.random.default_rng(0)
    truth = np.full((300, 32), 0.55)
    truth[:, :2] = np.tile([[0.7, 0.5], [0.5, 0.7]], (150, 1))
    spread = np.r_[0.02, 0.02, np.full(30, 0.5)]
    runs = truth[..., None] + spread[:, None] * random.normal(size=(300, 32, 5))
    assert min(list(best_portfolios(runs[..., ::2].mean(axis=2), 2))[-1]) >= 2
    pair = search_portfolios(performance_of(runs))[0].set_index("size").loc[2]
    assert pair["portfolio"] == "a000 + a001"
    assert pair["aocc"] == pytest.approx(0.7, abs=0.005)
    assert pair["gain_low"] < 0.7 - truth.mean(axis=0).max() < pair["gain_high"]


def test_more_instances_of_the_same_functions_do_not_narrow_the_interval():
    runs = np.random.default_rng(0).random((12, 3, 2))
    copies = performance_of(runs.repeat(5, axis=0))
    problems = copies[["dimension", "problem"]].drop_duplicates()
    problems["function"] = np.arange(1, 13).repeat(5)
    ends = ["gain_low", "gain_high"]
    expected = search_portfolios(performance_of(runs))[0][ends]
    pd.testing.assert_frame_equal(search_portfolios(copies, problems)[0][ends], expected)


def test_the_held_out_runs_change_no_choice():
    random = np.random.default_rng(0)
    runs = random.random((40, 8, 1)) + random.random((40, 8, 5))
    changed = runs.copy()
    changed[..., 1::2] = random.normal(size=(40, 8, 2)) * np.arange(8)[:, None]
    estimates = [Evidence.of(performance_of(it)).estimates for it in (runs, changed)]
    np.testing.assert_array_equal(*estimates)
    assert not np.allclose(estimates[0], runs[..., ::2].mean(axis=2))
    (first, shares), (second, others) = (
        search_portfolios(performance_of(it)) for it in (runs, changed)
    )
    assert first["portfolio"].equals(second["portfolio"])
    assert shares["share"].equals(others["share"])
    assert not np.allclose(first["aocc"], second["aocc"])


@pytest.mark.parametrize(("runs", "variance"), [(2, np.nan), (3, 1 / 2), (5, 1 / 3), (15, 1 / 8)])
def test_the_even_runs_estimate_the_variance_of_their_mean(runs, variance):
    performance = performance_of(np.random.default_rng(0).normal(size=(4000, 1, runs)))
    assert performance["aocc_even_variance"].mean() == pytest.approx(variance, 0.1, nan_ok=True)


def test_contributions_follow_their_definitions():
    random = np.random.default_rng(0)
    performance = performance_of(random.random((30, 6, 1)) + 0.2 * random.random((30, 6, 4)))
    evidence, (portfolios, members) = Evidence.of(performance), search_portfolios(performance)
    members = members[members["size"] == 4]
    columns = evidence.names.get_indexer(members["algorithm"]).tolist()

    def picked(subset):
        choices = np.array(subset)[evidence.estimates[:, subset].argmax(axis=1)]
        return performance["aocc_odd_runs"].to_numpy().reshape(30, 6)[range(30), choices]

    def score(subset):
        return picked(list(subset)).mean() if subset else 0.0

    row = portfolios.set_index("size").loc[4]
    assert row["aocc"] == pytest.approx(score(columns))
    interval = stats.ttest_rel(picked(columns), picked([evidence.estimates.mean(axis=0).argmax()]))
    assert [row["gain_low"], row["gain_high"]] == pytest.approx(interval.confidence_interval())
    for column, member in zip(columns, members.itertuples(), strict=True):
        before = [order[: order.index(column)] for order in permutations(columns)]
        shapley = np.mean([score((*others, column)) - score(others) for others in before])
        assert member.shapley == pytest.approx(shapley)
        assert member.marginal == pytest.approx(score(columns) - score(set(columns) - {column}))
        assert member.aocc == pytest.approx(score([column]))
    assert members["share"].sum() == pytest.approx(1)


@pytest.mark.parametrize("imported", [False, True])
def test_single_runs_are_scored_on_themselves_and_marked(imported):
    performance = performance_of(np.array([[0.6, 1, 0], [0.6, 0, 1]])[..., None])
    if imported:
        performance = performance[["dimension", "problem", "algorithm", "aocc"]]
    table, _ = search_portfolios(performance)
    assert table["aocc"].tolist() == table["vbs_aocc"].tolist() == [0.6, 1, 1]
    assert not table["held_out"].any()


def test_an_optimizer_with_a_gap_is_no_candidate_and_a_single_run_is_not_scored():
    performance = performance_of(np.repeat([[[0.6], [1], [0], [2]], [[0.6], [0], [1], [2]]], 2, 2))
    performance.loc[performance["problem"] == 1, "aocc_odd_runs"] = np.nan
    table, _ = search_portfolios(performance.drop(index=3))
    assert table["portfolio"].tolist() == ["a000", "a001 + a002", "a000 + a001 + a002"]
    assert table["gain"].tolist() == pytest.approx([0, 0.4, 0.4])
    assert search_portfolios(performance.iloc[[0, 5]])[0].empty


def test_one_portfolio_serves_all_dimensions():
    low, high = np.array([[[1.0], [0], [0.8]]]), np.array([[[0.0], [1], [0.8]]])
    both = pd.concat([performance_of(low, 2), performance_of(high, 5)])
    assert best_over_dimensions(both, 1) == ["a002"]
    assert best_over_dimensions(both, 2) == ["a000", "a001"]


def effects_of(rows, scores, defaults=()):
    names = [f"a{number:03}" for number in range(len(rows))]
    settings = pd.DataFrame(rows, names).rename_axis("algorithm").reset_index()
    settings = settings.melt("algorithm", var_name="option").assign(family="f")
    performance = performance_of(np.reshape(scores, (1, -1, 1)))
    return module_effects(performance, settings, dict(defaults)).set_index(["option", "value"])


def test_effects_are_exact_in_a_lopsided_sample_of_an_additive_grid():
    truth = {"x": {"off": 0, "on": 0.1}, "y": {"p": 0, "q": -0.3, "r": 0.05}}
    rows = [{"x": x, "y": y} for x, y in product(*truth.values())] + [{"x": "on", "y": "q"}] * 3
    scores = [0.5 + truth["x"][row["x"]] + truth["y"][row["y"]] for row in rows]
    table = effects_of(rows, scores, {("f", "x"): "off", ("f", "y"): "p"})
    assert table["effect"].tolist() == pytest.approx([0, 0.1, 0, -0.3, 0.05])
    assert (
        table.loc[("x", "on"), "aocc"] < table.loc[("x", "off"), "aocc"]
    )  # the plain means mislead


def test_the_interval_of_one_option_is_students():
    scores = np.random.default_rng(0).random(9)
    row = effects_of([{"x": "a"}] * 5 + [{"x": "b"}] * 4, scores).loc["x", "b"]
    expected = stats.ttest_ind(scores[5:], scores[:5]).confidence_interval()
    assert [row["effect_low"], row["effect_high"]] == pytest.approx(expected)


def test_values_that_only_occur_together_have_no_effects_of_their_own():
    rows = [{"x": "a", "y": "a", "z": z} for z in "aab"] + [{"x": "b", "y": "b", "z": "a"}]
    effects = effects_of(rows, [0.1, 0.1, 0.3, 0.9])["effect"].xs("b", level="value")
    assert effects.tolist() == pytest.approx([np.nan, np.nan, 0.2], nan_ok=True)


def test_with_ert_the_cost_of_fewer_runs_is_neither_luck_nor_harm():
    index = pd.MultiIndex.from_product([range(60), list("abc"), range(3)])
    runs = index.to_frame(index=False, name=["problem", "algorithm", "run"])
    times = np.where(np.random.default_rng(0).random(len(runs)) < 0.4, 50.0, np.inf)
    runs = runs.assign(dimension=2, engine="", precision=1, evaluations=200)
    runs[HITTING_TIME_COLUMNS] = np.tile(times[:, None], len(HITTING_TIME_COLUMNS))
    performance = average_runs(runs, Measure("ert", 100))
    assert (performance["aocc"] - performance["aocc_odd_runs"]).mean() > 0.3
    portfolios, members = search_portfolios(performance)
    alone, _, everyone = portfolios.itertuples()
    odd = performance.groupby("problem")["aocc_odd_runs"]
    assert alone.vbs_aocc == pytest.approx(alone.aocc)
    assert everyone.vbs_aocc == pytest.approx(odd.max().mean())
    shapley = members.query("size == 3")["shapley"]
    assert (shapley > 0).all()
    assert shapley.sum() == pytest.approx(everyone.aocc - odd.min().mean())
