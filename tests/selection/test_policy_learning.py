"""The network and the advantage estimate against their definitions."""

import numba
import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import softmax

from bbselect.optimizers.auto.observation import OBSERVATIONS
from bbselect.optimizers.auto.policy import DECISIONS, decide, untrained_policy
from bbselect.selection.policy.learning import _MEMORY, _advantages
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
