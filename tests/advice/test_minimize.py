import os
import pickle
import sys
import threading
from types import ModuleType

import numpy as np
import pandas as pd
import pytest
import scipy.optimize
from hypothesis import given, settings
from hypothesis import strategies as st
from numba import njit

import bbselect as bb
from bbselect.advice import notices
from bbselect.errors import InputError
from bbselect.optimizers.auto.episodes import SEARCHES
from tests.advice.functions import Counted, bumpy, valley
from tests.commands import output_of

BOX = ([-2, -1], [2, 3])


def points_of(result):
    return result.history.filter(regex=r"x\d").to_numpy()


def test_the_result_tells_what_was_evaluated():
    f = Counted()
    result = bb.minimize(f, *BOX)
    assert isinstance(result, scipy.optimize.OptimizeResult)
    assert (result.nfev, result.nfail, result.success) == (2000, 0, True)
    assert result.fun == valley(result.x) == min(map(valley, f.points)) < 1e-8
    history = result["history"]
    assert np.array_equal(points_of(result), f.points)
    assert list(history["y"]) == list(map(valley, f.points))
    assert history["best"].equals(history["y"].cummin())
    assert set(history["solver"]) <= set(SEARCHES)
    assert pickle.loads(pickle.dumps(result)).history.equals(history)


def test_the_seed_decides_the_run():
    first, again, other = (bb.minimize(bumpy, *BOX, 300, seed=seed) for seed in (1, 1, 2))
    assert first.history.equals(again.history)
    assert not first.history.equals(other.history)


@settings(max_examples=40)
@given(
    st.integers(1, 12) | st.sampled_from([40, 200]),
    st.integers(1, 500),
    st.booleans(),
    st.integers(0, 2**32),
)
def test_it_spends_the_budget_inside_any_box(dimension, budget, vectorized, seed):
    random = np.random.default_rng(seed)
    log, is_fixed = random.random((2, dimension)) < 0.3
    is_fixed[0] = False
    lower = 10 ** random.uniform(-9, 9, dimension) * np.where(log, 1, -1)
    upper = np.where(is_fixed, lower, lower + abs(lower) * 10 ** random.uniform(-6, 6, dimension))
    pull = random.normal(size=dimension) / np.where(is_fixed, 1, upper - lower)
    f = Counted(lambda x: x @ pull)
    result = bb.minimize(f, lower, upper, budget, seed=seed, log=log, vectorized=vectorized)
    points = np.vstack(f.points)
    assert len(points) == result.nfev == budget
    assert ((lower <= points) & (points <= upper)).all()


@pytest.mark.parametrize("scale", [2.0**-40, 2.0**40, -(2.0**9)])
def test_the_units_of_the_box_and_of_the_values_do_not_matter(scale):
    units = np.array([2.0**-20, 2.0**30])
    usual = bb.minimize(bumpy, *BOX, 1000)
    scaled = bb.minimize(lambda x: scale * bumpy(x / units), *BOX * units, 1000, maximize=scale < 0)
    assert np.array_equal(points_of(scaled) / units, points_of(usual))
    assert scaled.fun == scaled.history["best"].iloc[-1] == scale * usual.fun


def test_a_log_scale_finds_a_tiny_optimum():
    def f(x):
        return np.log(x[0] / 3e-9) ** 2 + (x[1] + 1) ** 2

    result = bb.minimize(f, [1e-12, -5], [1e3, 5], 500, log=[True, False])
    assert result.x == pytest.approx([3e-9, -1], rel=1e-3)


def test_a_box_of_one_point_costs_one_evaluation():
    result = bb.minimize(valley, [1, 2], [1, 2])
    assert (list(result.x), result.fun, result.nfev) == ([1, 2], 100, 1)


def test_the_start_is_evaluated_first_and_exactly():
    f = Counted()
    result = bb.minimize(f, 1e-3, 7, 50, x0=[0.1, 0.7], log=True)
    assert list(f.points[0]) == [0.1, 0.7]
    assert list(result.history["solver"] == "x0") == [True] + [False] * 49


def needle(x):
    return min(1e4 * np.square(x - [1.7, -0.6]).sum(), 1.0)


@pytest.mark.parametrize("form", ["pair", "table", "file"])
def test_a_sample_and_a_start_are_both_used(form, tmp_path):
    points = np.array([[0, 0], [1.703, -0.604], [1, 2]])
    table = pd.DataFrame(points, columns=["a", "b"]).assign(loss=list(map(needle, points)))
    table.to_csv(file := tmp_path / "sample.csv", index=False)
    sample = {"pair": (points, table["loss"]), "table": table, "file": file}[form]
    f = Counted(needle)
    result = bb.minimize(f, *BOX, x0=[-1, 1], sample=sample)
    assert len(f.points) == result.nfev == 2000
    assert list(result.history["solver"][:4]) == ["check"] * 3 + ["x0"]
    assert result.fun < 1e-6


@pytest.mark.parametrize("budget", [1, 2, 3, 4, 20])
def test_a_history_is_a_sample_whose_check_stays_in_the_budget(budget):
    first, f = bb.minimize(valley, *BOX, 200), Counted()
    assert bb.minimize(f, *BOX, budget, sample=first.history).fun <= first.fun
    assert len(f.points) == budget
    other = Counted(lambda x: valley(x) + 7)
    with pytest.raises(InputError, match="another function"):
        bb.minimize(other, *BOX, budget, sample=first.history)
    assert len(other.points) <= budget


@pytest.mark.parametrize("failure", [np.nan, np.inf, -np.inf, None, "1", [1, 2], KeyError])
def test_a_failure_costs_one_evaluation(failure):
    def f(x):
        if x[0] < 0.5 and failure is KeyError:
            raise KeyError
        return failure if x[0] < 0.5 else valley(x)

    result = bb.minimize(f, *BOX)
    assert result.fun == pytest.approx(0, abs=1e-6)
    assert result.history["y"].isna().equals(result.history["x1"] < 0.5)
    assert f"{result.nfail:,} of 2,000 evaluations failed" in result.message
    assert isinstance(result.error, KeyError) == (failure is KeyError)


@pytest.mark.parametrize("budget", [1, 100, 10**12])
@pytest.mark.parametrize(
    ("function", "error", "text"),
    [
        (lambda x: x[99], IndexError, "index 99"),
        (lambda x: np.nan, InputError, "returned NaN"),
        (lambda x: x, InputError, "must return one number"),
    ],
)
def test_a_function_that_always_fails_ends_early(budget, function, error, text):
    f = Counted(function)
    with pytest.raises(error, match=text):
        bb.minimize(f, *BOX, budget)
    assert len(f.points) <= min(budget, 250)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_target_only_stops_the_run(sign):
    f, options = Counted(lambda x: sign * valley(x)), {"maximize": sign < 0}
    stopped = bb.minimize(f, *BOX, target=sign * 1e-3, **options)
    whole = bb.minimize(lambda x: sign * valley(x), *BOX, **options).history
    assert len(f.points) == (sign * whole["y"] <= 1e-3).idxmax()
    assert np.array_equal(stopped.history["y"], whole["y"][: stopped.nfev])
    assert stopped.success
    assert not bb.minimize(f, *BOX, 50, target=-sign, **options).success


def test_an_infinite_value_does_not_reach_the_target():
    f = Counted(mishap=lambda call: -np.inf if call == 3 else ...)
    assert bb.minimize(f, *BOX, 50, target=-1).nfev == 50


def test_both_of_scipys_callbacks_work():
    def enough(intermediate_result):
        assert intermediate_result.fun == valley(intermediate_result.x)
        if intermediate_result.nfev >= 100:
            raise StopIteration

    stopped, seen = bb.minimize(valley, *BOX, callback=enough), []
    assert 100 <= stopped.nfev < 200
    assert (stopped.success, stopped.status) == (False, 99)
    result = bb.minimize(valley, *BOX, 100, callback=seen.append)
    assert len(seen) == result.nit
    assert np.array_equal(seen[-1], result.x)


def test_ctrl_c_takes_the_evaluations_along():
    def interrupt(call):
        if call > 41:
            raise KeyboardInterrupt
        return ...

    f = Counted(mishap=interrupt)
    with pytest.raises(KeyboardInterrupt) as caught:
        bb.minimize(f, *BOX)
    assert np.array_equal(points_of(caught.value.result), f.points[:41])


def test_a_function_may_change_and_keep_its_argument():
    kept = []

    def f(x):
        kept.append(x)
        x += 1
        return np.array([valley(x)])

    assert np.array_equal(points_of(bb.minimize(f, *BOX, 100)) + 1, kept)


def test_a_vectorized_function_gets_batches():
    f = Counted(lambda X: scipy.optimize.rosen(X.T))
    assert bb.minimize(f, *BOX, vectorized=True).fun < 1e-6
    assert len(f.points) < 2000 / 5
    with pytest.raises(InputError, match="one number for each row"):
        bb.minimize(np.sum, *BOX, x0=[0, 0], vectorized=True)


@pytest.mark.parametrize("vectorized", [False, True])
def test_workers_evaluate_a_lambda_in_other_processes(vectorized):
    here = os.getpid()
    f = lambda x: np.square(x - 1).sum(axis=-1) + (os.getpid() == here)  # noqa: E731
    result = bb.minimize(f, *BOX, 201, workers=2, vectorized=vectorized)
    assert (result.nfev, result.fun) == (201, pytest.approx(0, abs=1e-3))
    assert np.array_equal(result.history["y"], np.square(points_of(result) - 1).sum(axis=1))


def test_a_workers_error_comes_back_even_if_it_cannot_be_unpickled():
    class Diverged(Exception):
        def __init__(self, step, size):
            super().__init__(f"step {step} has size {size}")

    def f(x):
        raise Diverged(3, 9)

    with pytest.raises(RuntimeError, match="Diverged: step 3 has size 9"):
        bb.minimize(f, *BOX, 4, workers=2)
    lock = threading.Lock()
    with pytest.raises(InputError, match="cannot be sent"):
        bb.minimize(lambda x: lock.locked(), *BOX, workers=2)


def test_a_function_that_workers_cannot_import_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "only_here", module := ModuleType("only_here"))
    exec("def f(x): return 0.0", vars(module))
    with pytest.raises(InputError, match=r"cannot load f: .*only_here"):
        bb.minimize(module.f, *BOX, workers=2)


@pytest.mark.parametrize(
    "method", ["modcma", "MultiBFGS", "modde", bb.ModularCMA(x0=[1, 2], sigma0=0.1)]
)
def test_another_method_keeps_the_contract(method):
    f = Counted()
    result = bb.minimize(f, [0.1, 2], [5, 2], 77, method=method, log=True)
    assert len(f.points) == result.nfev == 77
    assert all(0.1 <= x[0] <= 5 and x[1] == 2 for x in f.points)
    assert set(result.history["solver"]) == {method if isinstance(method, str) else "ModularCMA"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"lower": 0, "upper": 1}, "do not tell the dimension"),
        ({"lower": [0] * 201, "upper": 1}, "at most 200 coordinates"),
        ({"lower": [0, 0, 0]}, "3 by lower, 2 by upper"),
        ({"lower": [0, 4]}, "coordinate 2 has 4 and 3"),
        ({"upper": np.inf}, "upper must be a finite number"),
        ({"log": True}, "positive bounds"),
        ({"log": [0, 1]}, "True or False"),
        ({"budget": 0}, "budget"),
        ({"budget": 2.5}, "budget"),
        ({"seed": -1}, "seed"),
        ({"x0": [0, 4]}, "x0 lies outside"),
        ({"x0": [0, np.nan]}, "x0 lies outside"),
        ({"x0": [0, 0, 0]}, "2 coordinate"),
        ({"method": "modcam"}, "Did you mean 'modcma'"),
        ({"target": np.nan}, "target"),
        ({"workers": 0}, "workers"),
        ({"maximize": "no"}, "maximize"),
        ({"callback": 3}, "callback"),
        ({"sample": ([[0, 9]], [1])}, "outside the box"),
        ({"sample": ([[0, 0]], [1, 2])}, "n values"),
        ({"journal": "nowhere/run.csv"}, "Cannot write"),
    ],
)
def test_bad_input_costs_no_evaluation(arguments, cause):
    f = Counted()
    with pytest.raises(InputError, match=cause):
        bb.minimize(f, **{"lower": BOX[0], "upper": BOX[1]} | arguments)
    assert not f.points


def test_only_a_long_run_shows_progress(capsys, monkeypatch):
    bb.minimize(valley, *BOX, 1)
    capsys.readouterr()
    f = Counted()
    monkeypatch.setattr(notices, "time", type("Clock", (), {"monotonic": lambda: len(f.points)}))
    bb.minimize(f, *BOX, 5)
    assert capsys.readouterr() == ("", "")
    bb.minimize(f, *BOX, 1000)
    assert 5 < capsys.readouterr().err.count("of 1,000 evaluations") < 25


def test_only_a_compilation_is_announced(capsys):
    inner = njit(lambda: 1)
    outer = njit(lambda: inner())
    for lines in 1, 0:
        with notices.announcing_compilation():
            outer()
        assert capsys.readouterr().err.count("compiling") == lines


def test_a_plain_call_leaves_out_the_slow_imports(tmp_path):
    bb.minimize(valley, *BOX, 1)
    script = "import sys, bbselect as bb; bb.minimize(sum, [0], [1], 9); print(*sys.modules)"
    modules = output_of(sys.executable, "-c", script, cwd=tmp_path).split()
    assert "bbselect.advice.minimization" in modules
    assert not {"pandas", "kedro", "joblib", "sklearn"} & set(modules)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("budget", [30, 300])
def test_a_rounded_sample_cannot_give_a_value_that_f_lacks(sign, budget):
    def f(x):
        return sign * (np.sum((x - 0.3) ** 2) + 1.004)

    sample = bb.minimize(f, *BOX, budget=100, maximize=sign < 0).history.round(2)
    result = bb.minimize(f, *BOX, budget=budget, sample=sample, maximize=sign < 0)
    assert result.fun == f(result.x) == result.history["best"].iloc[-1]
    assert budget == 30 or result.fun == pytest.approx(sign * 1.004, abs=1e-9)


def test_a_budget_of_one_goes_to_the_samples_best_point():
    sample = ([[0, 0], [1, 1], [2, 2]], [0, 2, 4])
    assert bb.minimize(np.sum, *BOX, budget=1, sample=sample, maximize=True).fun == 4


@pytest.mark.parametrize("vectorized", [False, True])
def test_a_masked_value_is_a_failure(vectorized):
    def f(x):
        return np.ma.sqrt(x - 0.5).mean(axis=-1) + 1

    result = bb.minimize(f, *BOX, budget=300, x0=[1, 1], vectorized=vectorized)
    assert result.fun >= 1
    assert result.nfail > 0
