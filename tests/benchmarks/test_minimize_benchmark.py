import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import bbselect as bb
from benchmarks.minimize import ablation, cases
from benchmarks.minimize.__main__ import main
from benchmarks.minimize.aocc import aocc_of
from benchmarks.minimize.best_values import peer_best_values
from benchmarks.minimize.cache import PeerRuns
from benchmarks.minimize.pairings import pairings, shares_won
from benchmarks.minimize.peers import BITEOPT, PEERS, Objective, Peer

LOWER, UPPER = np.array([10.0, -0.5, 0.0]), np.array([200.0, 0.25, 3.0])
INSTALLED = [peer for peer in PEERS if peer.is_installed]


def bowl(x):
    return float(np.sum(((x - [30, 0.5, 1]) / (UPPER - LOWER)) ** 2))  # its centre is outside


BOWL = cases.Case("test", "bowl", "1", bb.Problem(bowl, LOWER, UPPER), bowl)


def points_of(peer, budget, seed=0):
    points = []
    objective = Objective(lambda x: points.append(x.copy()) or bowl(x), LOWER, UPPER, budget)
    peer.run(objective, np.random.default_rng(seed))
    return np.array(points)


@pytest.mark.parametrize("peer", INSTALLED, ids=lambda peer: peer.name)
@pytest.mark.parametrize("budget", [7, 2501])
def test_a_peer_spends_exactly_its_budget_inside_the_box(peer, budget):
    points = points_of(peer, budget)
    assert len(points) == budget
    assert ((points >= LOWER) & (points <= UPPER)).all()
    assert np.array_equal(points, points_of(peer, budget))
    assert not np.array_equal(points, points_of(peer, budget, seed=1))


@pytest.mark.parametrize("peer", INSTALLED, ids=lambda peer: peer.name)
def test_only_a_peer_that_plans_for_its_budget_depends_on_it(peer):
    long_run = points_of(peer, 3000)
    is_prefix = [np.array_equal(points_of(peer, n), long_run[:n]) for n in (60, 1500)]
    assert all(is_prefix) != peer.plans_for_budget


def test_a_peer_that_hides_the_functions_error_does_not_restart_for_ever():
    with pytest.raises(RuntimeError, match="without evaluating"):
        BITEOPT.run(Objective(lambda x: 1 / 0, LOWER, UPPER, 10), np.random.default_rng(0))


def test_a_budget_counts_its_last_evaluation_and_runs_are_made_once(tmp_path):
    calls = []

    def countdown(x):
        calls.append(x)
        return -len(calls)

    peer = Peer("one point", "numpy", lambda objective, seed: objective(LOWER))
    case, runs = replace(BOWL, value=countdown), PeerRuns(tmp_path)
    for _ in range(2):
        table = peer_best_values([case], [peer], 1, runs, factors=[2, 5])
        assert table["best_value"].tolist() == [-6, -15]
    peer_best_values([replace(case, version="2")], [peer], 1, runs, factors=[2, 5])
    assert len(calls) == 30


def test_aocc_is_the_mean_scaled_log_precision():
    # One evaluation scores 0, five score a half and four score 1.
    improvements = np.array([(1, 1e3), (2, 7.001), (7, 7)])
    assert aocc_of(improvements, 10, least_value=7) == pytest.approx(0.65)


def best_values(values, **columns):
    rows = {"group": "g", "problem": range(len(values)), "budget_factor": 20, "seed": 0}
    return pd.DataFrame(rows | {"best_value": values} | columns)


def test_ties_are_absolute_or_relative_and_count_half():
    ours = best_values([0, 0, 1e6, 1e6, 2, math.inf])
    theirs = best_values([9e-9, 2e-8, 1e6 - 9e-3, 1e6 - 2e-2, math.inf, math.inf], peer="p")
    assert pairings(ours, theirs)["won"].tolist() == [0.5, 1, 0.5, 0, 1, 0.5]


def test_the_interval_resamples_problems_and_not_runs():
    ours = pd.concat([best_values([0, 2] * 50, seed=seed) for seed in range(9)])
    shares = shares_won(pairings(ours, best_values([1] * 100, peer="p")))
    assert shares.loc["p"].tolist() == pytest.approx([0.5, 0.402, 0.598], abs=0.011)


def test_a_compiled_case_gives_its_problems_values():
    case, x = cases.bbob(5)[70], np.linspace(-4, 3, 5)
    assert case.value(x) == case.problem(x)


@pytest.fixture(scope="module")
def applied():
    return {case.name: case for case in cases.applied()}


def test_applied_problems_are_finite_inside_and_at_corners(applied):
    rng = np.random.default_rng(0)
    for name, case in applied.items():
        box, shares = case.problem.box, rng.random((200, case.dimension))
        points = box.lower + (box.upper - box.lower) * np.vstack([shares, shares.round()])
        assert np.isfinite(case.problem(points)).all(), name


@pytest.mark.parametrize(
    ("name", "design", "published"),
    [
        ("coil_spring", [0.0516892, 0.356718, 11.2892], 0.012665),
        ("welded_beam", [0.20573, 3.47049, 9.03663, 0.20573], 1.72485),
        ("pressure_vessel", [0.8125, 0.4375, 42.0984, 176.638], 6059.71),
        ("speed_reducer", [3.5, 0.7, 17, 7.3, 7.71533, 3.35022, 5.28666], 2994.47),
        ("ten_bar_truss", [30.53, 0.1, 23.2, 15.22, 0.1, 0.551, 7.458, 21.04, 21.53, 0.1], 5060.85),
        # Den Hartog's tuning, whose peak is close to that of his two fixed points.
        ("tuned_mass_damper", [1 / 1.05, math.sqrt(0.15 / 8 / 1.05)], math.sqrt(1 + 2 / 0.05)),
        # Fresnel's reflectance of bare glass.
        ("antireflection_coating", [0] * 8, 100 * (0.52 / 2.52) ** 2),
    ],
)
def test_applied_problems_have_their_textbook_values(applied, name, design, published):
    assert applied[name].problem(design) == pytest.approx(published, rel=1e-3)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["bbbo"], "no part bbbo"),
        (["ma-bbob"], "needs a problem folder"),
        (["--problems", "nowhere"], "no problem folder"),
    ],
)
def test_bad_arguments_are_refused_before_any_run(arguments, message, capsys):
    with pytest.raises(SystemExit):
        main(arguments)
    assert message in capsys.readouterr().err


def test_the_ablation_scores_each_variant_against_the_shipped_policy(monkeypatch):
    monkeypatch.setattr(ablation, "_LONGEST_SCHEDULE", 2)
    rows = ablation.compare(ablation.shipped_and_simpler(choosing_tasks=1), tasks=4)
    assert list(rows.groupby("variant").size()) == [4] * 6
    is_shipped = rows["variant"] == "the shipped policy"
    assert set(rows.loc[is_shipped, "won"]) == {0.5}
    assert set(rows.loc[is_shipped, "aocc_gain"].dropna()) == {0}
    assert rows.loc[~is_shipped, "aocc_gain"].abs().max() > 0
