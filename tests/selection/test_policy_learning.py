"""The network, the rewards and the learning steps against their definitions."""

from types import SimpleNamespace

import numba
import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import softmax

import bbselect as bb
from bbselect.optimizers.auto.observation import OBSERVATIONS
from bbselect.optimizers.auto.policy import DECISIONS, decide, untrained_policy
from bbselect.problems.outliers import NO_OUTLIERS
from bbselect.running.driver import run
from bbselect.running.recorders import HittingTimes
from bbselect.running.runs import final_target
from bbselect.selection.policy import training
from bbselect.selection.policy.experience import _BONUS, HINTS, Experience, Task, try_policies
from bbselect.selection.policy.learning import _MEMORY, Learner, _advantages
from bbselect.selection.policy.network import _BETAS, Network


@numba.njit
def decisions(policy, seen, is_allowed, lucks):
    units = np.empty(policy.first.shape[1])
    return [decide(policy, seen, is_allowed, units, luck) for luck in lucks]


def weights_of(network):
    return np.concatenate([network.first, network.second], axis=None)


@pytest.mark.parametrize("outputs", [1, 3])
def test_the_gradient_equals_finite_differences(outputs):
    random = np.random.default_rng(outputs)
    first, second = random.normal(size=(5 + 1, 7 + outputs)), random.normal(size=(7, outputs))
    inputs, wanted = random.normal(size=(20, 5)), random.normal(size=(20, outputs))

    def loss(weights):
        head, tail = np.split(weights, [first.size])
        network = Network.of(head.reshape(first.shape), tail.reshape(second.shape))
        return 0.5 * ((network.forward(inputs)[0] - wanted) ** 2).sum(axis=1).mean()

    network = Network.of(first, second)
    before = weights_of(network)
    estimates, hidden = network.forward(inputs)
    network.descend(inputs, hidden, estimates - wanted, rate=1e-3)
    gradient = network.moments[0] / (1 - _BETAS[0])  # Adam's running mean started at 0
    expected = approx_fprime(before, loss, 1e-7)
    assert gradient == pytest.approx(expected, abs=1e-5)
    assert (np.sign(before - weights_of(network)) == np.sign(expected)).all()


@pytest.mark.parametrize("seed", range(5))
def test_decisions_are_drawn_with_the_chances_that_the_network_gives(seed):
    random, untrained = np.random.default_rng(seed), untrained_policy()
    first, second = (random.normal(0, 0.15, it.shape) for it in (untrained.first, untrained.second))
    seen = random.normal(size=OBSERVATIONS) * (random.random(OBSERVATIONS) < 0.5)
    allowed = random.permutation(DECISIONS) % 3 > 0
    (logits,), _ = Network.of(first, second).forward(seen[None])
    bounds = np.append(0, softmax(logits[allowed]).cumsum())
    # Just inside both ends of each decision's interval, and at the ends of the whole range.
    lucks = np.r_[bounds[:-1] + 1e-10, bounds[1:] - 1e-10, 0.0, np.nextafter(1, 0)]
    policy, kinds = untrained._replace(first=first, second=second), np.flatnonzero(allowed)
    drawn = decisions(policy, seen, allowed.astype(float), lucks)
    assert drawn == [*kinds, *kinds, kinds[0], kinds[-1]]


def test_an_advantage_is_the_discounted_sum_of_the_later_errors_in_its_run():
    random = np.random.default_rng(0)
    runs = [random.normal(size=(2, length)) for length in (6, 1, 1, 30, 2)]
    wanted, is_last = [], []
    for rewards, expected in runs:
        errors = rewards + np.append(expected[1:], 0) - expected
        for time in range(len(errors)):
            wanted.append(sum(_MEMORY**lag * error for lag, error in enumerate(errors[time:])))
            is_last.append(time == len(errors) - 1)
    assert _advantages(*np.hstack(runs), np.array(is_last)) == pytest.approx(wanted)


@pytest.mark.parametrize("function", [8, 15, 22])
def test_a_reward_is_the_aocc_plus_a_bonus_for_ending_lower(function):
    (problem,), policy, seeds = bb.suite("bbob", 5, function, 1), untrained_policy(), [1, 2]
    hits = HittingTimes(2, 5000, problem.least_value)
    run(problem, bb.Auto(policy=policy), 5000, seeds, [hits], final_target(problem.least_value))
    _, rewards = try_policies([policy] * 2, Task(problem, 5000, NO_OUTLIERS), seeds)
    lead = np.diff(np.log10(np.maximum(hits.precision, 1e-8))).item()
    assert not 0 < abs(lead) < 0.05, "a close finish would count partly as a tie"
    bonus = _BONUS * (0.5 + 0.5 * np.tanh(np.array([lead, -lead]) / 0.15))
    # The reward knows the curve only at the decisions.
    assert rewards == pytest.approx(hits.aocc + bonus, abs=0.03)


def one_decision_runs(learner, random, count=600):
    """Decision 0 pays where the first observation is positive, and decision 1 elsewhere."""
    seen = np.zeros((count, OBSERVATIONS), np.float32)
    seen[:, 0] = random.choice([-1, 1], count)
    allowed = np.tile(np.arange(DECISIONS) < 3, (count, 1))
    chances = softmax(learner.actor.forward(seen)[0][:, :3].astype(float), axis=1)
    decisions = (random.random((count, 1)) > chances.cumsum(axis=1)[:, :2]).sum(axis=1)
    rewards, hints = 1.0 * (decisions == (seen[:, 0] < 0)), np.zeros((count, HINTS), np.float32)
    return Experience(seen, allowed, decisions, rewards, np.ones(count, bool), hints)


def test_the_learner_finds_which_decision_pays_in_which_situation():
    learner, random = Learner.untrained(0), np.random.default_rng(0)
    assert one_decision_runs(learner, random).rewards.mean() < 0.4
    for _ in range(12):
        learner.learn(one_decision_runs(learner, random), 3e-3, 0.01, random)
    assert one_decision_runs(learner, random).rewards.mean() > 0.9


def test_the_tuning_moves_towards_the_constants_that_earn_more(monkeypatch):
    learner, random = Learner.untrained(0), np.random.default_rng(0)
    start = learner.tuning.copy()

    def first_less_second(policies, task, seeds):
        rewards = np.array([it.tuning[0] - it.tuning[1] for it in policies])
        return one_decision_runs(learner, random, 4), rewards

    monkeypatch.setattr(training, "try_policies", first_less_second)
    plan = training.Training(SimpleNamespace(draw=lambda _: None), 1, 200, seed=0)
    plan.do_round(learner, 0, SimpleNamespace(map=map))
    first, second, *others = learner.tuning - start
    assert min(first, -second) > 3 * np.abs(others).max()
