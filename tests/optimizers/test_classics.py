"""The six algorithms that only libraries run."""

import numpy as np
import pytest

from bbselect.optimizers.registry import CLASSICS, built_in
from tests.driving import drive

pytestmark = pytest.mark.parametrize("name", CLASSICS)


def run(name, function, budget, seed=1):
    return drive(built_in(name).load(), function, 2, budget, [seed])


def bowl(x):
    return np.sum((x - 1.3) ** 2)


def test_solves_the_sphere(name):
    progress, _ = run(name, bowl, 3000)
    assert progress.precision[0] <= (1e-4 if name == "GA" else 1e-8)


def test_restarts_once_it_has_converged(name):
    progress, points = run(name, lambda x: 1 + round(bowl(x), 4), 6000 if name == "GA" else 1200)
    distances = np.linalg.norm(points - 1.3, axis=1)
    converged = np.convolve(distances < 0.1, np.ones(3), "valid").argmax()
    assert progress.evaluations[0] == len(points)
    # Mutation alone sends a few points far away, and only a fresh population most of them.
    window = 50 if name == "GA" else 1
    far = np.convolve(distances[max(converged, 20 * window) :] > 1, np.ones(window), "valid")
    assert far.max() > 0.8 * window


def test_the_seed_decides_the_points(name):
    first, again, other = (run(name, lambda _: 1.0, 301, seed)[1] for seed in (1, 1, 2))
    np.testing.assert_array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_spends_its_budget_on_a_function_without_values(name, value):
    progress, _ = run(name, lambda _: value, 250)
    assert progress.evaluations[0] == 250
