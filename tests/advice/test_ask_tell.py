import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bbselect as bb
from bbselect.errors import InputError
from tests.advice.functions import valley

BOX = ([-2, -1], [2, 3])


def finish(optimizer, n, f=valley, seen=lambda X: X):
    while not optimizer.done:
        X = seen(optimizer.ask(n))
        optimizer.tell(X, list(map(f, X)))
    return optimizer.result


def test_one_point_at_a_time_is_the_run_of_minimize():
    options = {"budget": 600, "seed": 3, "x0": [0.3, 2], "log": [True, False], "maximize": True}
    box = [0.1, -1], [2, 3]
    result = finish(bb.Optimizer(*box, **options), 1, lambda x: -valley(x))
    assert result.history.equals(bb.minimize(lambda x: -valley(x), *box, **options).history)


@settings(max_examples=40)
@given(st.integers(1, 20), st.integers(1, 400), st.integers(1, 70), st.integers(0, 2**32))
def test_any_order_of_calls_keeps_the_contract(dimension, budget, widest, seed):
    random, optimizer = np.random.default_rng(seed), bb.Optimizer([1] * dimension, 3, budget, seed)
    waiting, told, asked = [], [], 0
    while not optimizer.done or waiting:
        X = optimizer.ask(n := random.integers(1, widest + 1))
        assert X.shape == (min(n, budget - asked), dimension)
        assert ((X >= 1) & (X <= 3)).all()
        asked += len(X)
        shuffled = random.permutation(np.array([*waiting, *X]))
        now, later = np.split(shuffled, [random.integers(len(shuffled) + 1)])
        values = np.where(random.random(len(now)) < 0.1, np.nan, np.sin(3 * now).sum(axis=1))
        optimizer.tell(now, values)
        waiting, told = list(later), [*told, *values]
    result = optimizer.result
    assert result.nfev == budget
    assert np.array_equal(result.fun, np.fmin.reduce(told), equal_nan=True)
    assert "given" not in set(result.history["solver"])


@pytest.mark.parametrize("n", [3, 16])
def test_batches_solve_the_problem(n):
    assert finish(bb.Optimizer(*BOX), n).fun < 1e-6


def test_workers_that_report_one_at_a_time_are_kept_busy_with_the_search():
    optimizer = bb.Optimizer(*BOX)
    running = [optimizer.ask()[0] for _ in range(8)]
    while running:
        optimizer.tell(x := running.pop(0), valley(x))
        running += list(optimizer.ask())
    assert optimizer.result.fun < 1e-6
    assert (optimizer.result.history["solver"] == "surplus").mean() < 0.7


def test_lost_points_do_not_stall_the_search():
    optimizer, random = bb.Optimizer(*BOX, 3000), np.random.default_rng(0)
    result = finish(optimizer, 4, seen=lambda X: X[random.random(len(X)) > 0.02])
    assert result.fun < 1e-6
    assert optimizer._run.width == 4


def test_rounded_points_stand_for_those_that_were_asked():
    result = finish(bb.Optimizer(*BOX), 4, seen=lambda X: X.round(6))
    assert "given" not in set(result.history["solver"])
    assert result.fun == valley(result.x) < 1e-4


@pytest.mark.parametrize("asked_before", [0, 5])
def test_a_point_that_was_not_asked_for_is_used(asked_before):
    def needle(x):
        return min(1e4 * np.square(x - [1.7, -0.6]).sum(), 1.0)

    optimizer, hint = bb.Optimizer(*BOX), np.array([1.703, -0.604])
    for _ in range(asked_before):
        optimizer.tell(X := optimizer.ask(), needle(X[0]))
    optimizer.tell(hint, needle(hint))
    result = finish(optimizer, 1, needle)
    assert (result.nfev, result.history["solver"].iloc[asked_before]) == (2001, "given")
    assert result.fun < 1e-6


def test_pickling_changes_nothing():
    optimizer = bb.Optimizer(*BOX, 900)
    while not optimizer.done:
        X = optimizer.ask(3)
        optimizer = pickle.loads(pickle.dumps(optimizer))
        optimizer.tell(X, list(map(valley, X)))
    assert optimizer.result.history.equals(finish(bb.Optimizer(*BOX, 900), 3).history)


def test_a_pickle_of_another_version_goes_on_from_its_history():
    old = bb.Optimizer(*BOX)
    old.tell(X := old.ask(4), list(map(valley, X)))
    X = old.ask(4)
    new = bb.Optimizer.__new__(bb.Optimizer)
    new.__setstate__(old.__getstate__() | {"_version": "older", "_run": "unreadable"})
    new.tell(X, list(map(valley, X)))
    result = finish(new, 4)
    assert (result.nfev, result.fun) == (2000, pytest.approx(0, abs=1e-6))


@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        ([[0, 0], [0, 9]], [1, 2], "Point 2 of X lies outside"),
        ([[0, 0]], [1, 2], "1 point"),
        ([[0, 0, 0]], [1], "2 coordinate"),
        ([[0, 0]], ["low"], "y must be"),
    ],
)
def test_a_refused_tell_records_nothing(X, y, cause):
    optimizer = bb.Optimizer(*BOX)
    with pytest.raises(InputError, match=cause):
        optimizer.tell(X, y)
    assert len(optimizer.result.history) == 0


def test_rounded_points_on_a_log_scale_stand_for_those_asked():
    optimizer = bb.Optimizer([1e-4, 1e-4], 1, budget=100, log=True)
    while not optimizer.done:
        X = optimizer.ask(4).round(4)
        optimizer.tell(X, np.sum(np.log(X / 0.002) ** 2, axis=1))
    assert "given" not in set(optimizer.result.history["solver"])


def test_another_version_does_not_unpickle_the_state_of_the_search():
    optimizer = bb.Optimizer([0, 0], 1, budget=10)
    optimizer.tell(optimizer.ask(4), [4, 3, 2, 1])
    later = bb.Optimizer.__new__(bb.Optimizer)
    later.__setstate__(optimizer.__getstate__() | {"_version": "other", "_run": b"unreadable"})
    assert (later.result.fun, len(later.ask(100))) == (1, 6)
