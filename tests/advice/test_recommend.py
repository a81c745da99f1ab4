import subprocess
import sys
import tempfile
from pathlib import Path

import cocoex
import ioh
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bbselect as bb
from bbselect.errors import InputError
from bbselect.optimizers.registry import PORTFOLIO
from bbselect.problems.sampling import random_problem
from benchmarks.advice import FUNCTIONS, box_of, mean_aocc
from tests.advice.functions import Counted, valley

BOX = ([-2, -2], [2, 2])
NOISE = np.random.default_rng(0)
CHECKS = 3  # earlier evaluations that a resumed call repeats


@pytest.fixture(scope="module")
def usual():
    return bb.recommend(valley, *BOX)


def assert_same(advice, other):
    assert (advice.algorithm, advice.abstained) == (other.algorithm, other.abstained)
    pd.testing.assert_frame_equal(advice.ranking, other.ranking, atol=1e-4)


@pytest.mark.parametrize("dimension", [2, 3, 5, 10])
def test_it_ranks_the_portfolio_from_50d_points_in_the_box(dimension):
    f, lower = Counted(), np.arange(dimension) / -10 - 1
    advice = bb.recommend(f, lower, 3)
    assert advice.evaluations == len(f.points) == 50 * dimension
    assert np.all((lower <= f.points) & (np.array(f.points) <= 3))
    assert np.array_equal(advice.sample, [[*x, valley(x)] for x in f.points])
    assert sorted(advice.ranking.index) == sorted(PORTFOLIO)
    assert advice.ranking["expected_aocc"].is_monotonic_decreasing
    assert advice.ranking["uncertainty"].between(1e-3, 0.5).all()
    assert advice.algorithm == ("modcma" if advice.abstained else advice.ranking.index[0])


def test_advice_on_textbook_functions_beats_the_sbs_in_real_runs():
    gains = []
    for name in "sphere", "ellipsoid", "Rosenbrock", "Rastrigin", "Ackley":
        function, box = FUNCTIONS[name][0], box_of(name, 2)
        chosen = [bb.recommend(function, box.lower, box.upper, seed).algorithm for seed in range(4)]
        aocc = {algorithm: mean_aocc(algorithm, function, box) for algorithm in {*chosen, "modcma"}}
        gains += [aocc[algorithm] - aocc["modcma"] for algorithm in chosen]
    assert np.mean(gains) > 0


@settings(max_examples=8)
@given(st.floats(-6, 6), st.floats(-6, 6), st.floats(-100, 100), st.booleans())
def test_units_and_direction_do_not_matter(usual, log_width, log_scale, shift, maximize):
    units, scale = np.array([10**log_width, 3.0]), (-1 if maximize else 1) * 10**log_scale

    def f(x):
        return scale * (valley(x / units - shift) + shift)

    assert_same(bb.recommend(f, (shift - 2) * units, (shift + 2) * units, maximize=maximize), usual)


def test_the_seed_decides_the_points(usual):
    assert bb.recommend(valley, *BOX).sample.equals(usual.sample)
    assert not bb.recommend(valley, *BOX, seed=1).sample.equals(usual.sample)


@pytest.mark.parametrize("most", [60, 150, 450])
def test_no_more_is_spent_than_allowed(most):
    advice = bb.recommend(valley, *BOX, evaluations=most)
    assert most - 99 < advice.evaluations <= most
    assert "expected" in advice.reason


def test_problems_bring_their_own_box():
    theirs = ioh.get_problem(8, 1, 2)
    expected = bb.recommend(lambda x: theirs(x), -5, 5, dimension=2)
    assert_same(bb.recommend(theirs), expected)
    suite = cocoex.Suite("bbob", "instances: 1", "function_indices: 8 dimensions: 2")
    assert_same(bb.recommend(suite[0]), expected)
    assert bb.recommend(theirs, 0, 1).sample[["x1", "x2"]].stack().between(0, 1).all()
    assert bb.recommend(random_problem(5, 3, 0, 0)).evaluations == 250


def test_an_ioh_problem_may_be_maximised(usual):
    peak = ioh.wrap_problem(
        lambda x: -valley(np.array(x)),
        "peak",
        dimension=2,
        optimization_type=ioh.OptimizationType.MAX,
        lb=-2,
        ub=2,
    )
    advice = bb.recommend(peak)
    assert_same(advice, usual)
    assert "maximize=True" in advice.code


def test_problems_of_another_kind_are_refused():
    with pytest.raises(InputError, match="integers"):
        bb.recommend(ioh.get_problem(1, 1, 4, ioh.ProblemClass.PBO))
    suite = cocoex.Suite("bbob-constrained", "instances: 1", "function_indices: 1 dimensions: 2")
    with pytest.raises(InputError, match="no constraints"):
        bb.recommend(suite[0])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({}, "no bounds of its own"),
        ({"lower": 0, "upper": 1}, "do not tell the dimension"),
        ({"lower": [0, 0], "upper": [1, 1, 1]}, "2 by lower, 3 by upper"),
        ({"lower": [0, 1], "upper": 1}, "coordinate 2 has 1 and 1"),
        ({"lower": [0, 0], "upper": np.inf}, "upper must be a finite number"),
        ({"lower": "low", "upper": [1, 1]}, "lower must be a finite number"),
        ({"lower": [0, 0], "upper": 1, "seed": -1}, "seed"),
        ({"lower": [0, 0], "upper": 1, "evaluations": 59}, "at least 60"),
        ({"lower": [0, 0], "upper": 1, "selectors": "nowhere"}, "not a folder with a selector"),
        ({"lower": [0, 0], "upper": 1, "journal": "nowhere/log.csv"}, "Cannot write"),
    ],
)
def test_bad_input_costs_no_evaluation(arguments, cause):
    f = Counted()
    with pytest.raises(InputError, match=cause):
        bb.recommend(f, **arguments)
    assert not f.points


@pytest.mark.parametrize(
    ("dimension", "hint"), [(7, "generation.dimensions=7"), (1, "2 to 40"), (41, "2 to 40")]
)
def test_a_dimension_without_a_selector_gets_auto_for_free(dimension, hint):
    f = Counted()
    advice = bb.recommend(f, 0, 1, dimension=dimension)
    assert (advice.abstained, advice.algorithm, advice.evaluations) == (False, "auto", 0)
    assert list(advice.ranking.index[:2]) == ["auto", "modcma"]
    assert hint in advice.reason
    assert not f.points


@pytest.mark.parametrize(
    ("f", "cause"),
    [
        (lambda x: 3, "constant"),
        (lambda x: np.sin(1e6 * x @ x), "no more alike than chance"),
        (lambda x: x @ x + 1e9 * (x[0] > 0.5), "unlike the training problems"),
        (lambda x: valley(x) + NOISE.normal(0, 1e-3), "noisy"),
    ],
)
def test_strange_functions_get_the_sbs(f, cause):
    advice = bb.recommend(f, *BOX)
    assert advice.abstained
    assert advice.algorithm == advice.ranking.index[0] == "modcma"
    assert cause in advice.reason


@pytest.mark.parametrize("result", [np.nan, np.inf, -np.inf, None, "1.5", [1, 2], 1j])
def test_sampling_stops_when_too_many_results_are_no_number(result):
    with pytest.warns(RuntimeWarning, match="6 of 26 calls failed.* f returned"):
        advice = bb.recommend(Counted(mishap=lambda call: result if call > 20 else ...), *BOX)
    assert advice.abstained
    assert (len(advice.sample), advice.sample["y"].count()) == (26, 20)


def test_a_few_failures_are_left_out():
    with pytest.warns(RuntimeWarning, match="2 of 100"):
        advice = bb.recommend(Counted(mishap=lambda call: ... if call % 40 else np.nan), *BOX)
    assert "left out: 2" in advice.reason


def test_a_function_that_raises_is_resumed_from_its_sample(usual):
    with pytest.warns(RuntimeWarning, match="raised ZeroDivisionError"):
        broken = bb.recommend(Counted(mishap=lambda call: 1 / 0 if call > 70 else ...), *BOX)
    assert broken.abstained
    assert isinstance(broken.error, ZeroDivisionError)
    resumed = bb.recommend(valley, *BOX, sample=broken.sample)
    assert resumed.evaluations == 30 + CHECKS
    assert_same(resumed, usual)


def test_ctrl_c_is_passed_on_with_the_sample_saved(usual, tmp_path, monkeypatch):
    def interrupt(call):
        if call > 40:
            raise KeyboardInterrupt
        return ...

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with pytest.raises(KeyboardInterrupt) as caught:
        bb.recommend(Counted(mishap=interrupt), *BOX)
    (saved,) = tmp_path.iterdir()
    assert str(saved) in caught.value.__notes__[0]
    assert caught.value.sample.equals(usual.sample[:40])
    resumed = bb.recommend(valley, *BOX, sample=saved)
    assert resumed.evaluations == 60 + CHECKS
    assert resumed.sample.equals(usual.sample)


def test_a_journal_outlives_its_process(usual, tmp_path):
    journal = tmp_path / "journal.csv"
    script = (
        "import os, bbselect; from functions import Counted\n"
        "f = Counted(mishap=lambda call: os._exit(9) if call > 25 else ...)\n"
        f"bbselect.recommend(f, *{BOX}, journal={str(journal)!r})"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parent).returncode == 9
    for still_to_pay in 75, 0:
        advice = bb.recommend(valley, *BOX, journal=journal)
        assert advice.evaluations == still_to_pay + CHECKS
        assert advice.sample.equals(usual.sample)


def test_another_file_is_never_taken_for_a_journal(tmp_path):
    (tmp_path / "mine.csv").write_text("a,b,c\n0,0,1\n")
    with pytest.raises(InputError, match="not a whole journal"):
        bb.recommend(valley, *BOX, journal=tmp_path / "mine.csv")
    assert (tmp_path / "mine.csv").read_text() == "a,b,c\n0,0,1\n"


def test_a_function_may_change_its_argument_and_return_an_array(usual):
    def f(x):
        value = valley(x)
        x[:] = 0
        return np.array([value])

    assert bb.recommend(f, *BOX).sample.equals(usual.sample)
