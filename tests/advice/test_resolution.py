import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bbselect as bb
from bbselect.advice.resolution import ROBUST_OPTIMIZERS, probe_points, resolves_steps
from bbselect.advice.store import SHIPPED, read_advisor, write_advisor
from bbselect.problems.box import Box
from tests.advice.functions import Counted, valley
from tests.libraries import needs_modcma

BOX = ([-2, -2], [2, 2])
NOISE = np.random.default_rng(0)

COARSE = {
    "float32 inputs": lambda x: valley(x.astype(np.float32).astype(float)),
    "float32 values": lambda x: np.float32(valley(x)),
    "one float32 input": lambda x: valley(np.append(x[:-1], float(np.float32(x[-1])))),
    "rounded inputs": lambda x: valley(x.round(6)),
    "rounded values": lambda x: round(valley(x), 4),
    "finely rounded values": lambda x: round(valley(x), 8),
    "significant digits": lambda x: float(f"{valley(x):.7g}"),
    "an offset": lambda x: valley(x) + 1e9,
    "random noise": lambda x: valley(x) + NOISE.normal(0, 1e-8),
    "random noise below an offset": lambda x: valley(x) + 1e4 + NOISE.normal(0, 1e-8),
    "repeatable noise": lambda x: valley(x) + 1e-6 * np.sin(1e12 * x.sum()),
    "ripples": lambda x: valley(x) + 1e-3 * np.sin(1e6 * x).sum(),
    "a tilted staircase": lambda x: valley(x.round(3)) + 1e-3 * x.sum(),
}


def passes_probe(f, anchor, box):
    return resolves_steps(np.array([f(x) - f(anchor) for x in probe_points(anchor, box)]))


@pytest.mark.parametrize("name", COARSE)
@pytest.mark.parametrize("dimension", [2, 5])
def test_a_coarse_function_gets_no_solver_that_takes_differences(name, dimension):
    for seed in range(3):
        advice = bb.recommend(COARSE[name], -2, 2, seed, dimension=dimension)
        assert advice.algorithm in ROBUST_OPTIMIZERS
        assert advice.evaluations == 50 * dimension


@pytest.mark.parametrize(("centre", "unit"), [(1e9, 1), (1, 1e-9), (1e13, 1)])
def test_a_box_may_be_too_narrow_for_small_steps(centre, unit):
    lower, upper = centre + unit * np.array(BOX)
    advice = bb.recommend(lambda x: valley((x - centre) / unit), lower, upper)
    assert advice.algorithm == "modcma"
    assert "does not resolve them" in advice.reason


@needs_modcma
@pytest.mark.parametrize(
    ("f", "algorithm"),
    [
        (valley, "MultiBFGS"),
        *((COARSE[name], "modcma") for name in ("float32 inputs", "rounded values", "an offset")),
    ],
)
def test_the_advised_run_reaches_the_optimum(f, algorithm):
    advice = bb.recommend(f, *BOX)
    assert advice.algorithm == algorithm
    assert ("MultiBFGS is passed over" in advice.reason) == advice.abstained == (f is not valley)
    scope = {"f": f}
    exec(advice.code, scope)
    assert valley(scope["best_x"]) < 1e-4


def random_quadratic(dimension, condition, seed):
    """The function, an anchor and the box."""
    random = np.random.default_rng(seed)
    rotation = np.linalg.qr(random.normal(size=(dimension, dimension)))[0]
    weights = np.geomspace(1, condition, dimension)
    anchor = random.uniform(-5, 5, dimension)
    return lambda x: weights @ np.square(rotation @ x), anchor, Box.of(-5, 5, dimension)


@pytest.mark.parametrize("dimension", [2, 5, 10])
@pytest.mark.parametrize("condition", [1, 1e6])
def test_quadratics_seldom_raise_a_false_alarm(dimension, condition):
    passed = [passes_probe(*random_quadratic(dimension, condition, seed)) for seed in range(100)]
    assert np.mean(passed) >= 0.9


@settings(max_examples=40)
@given(st.integers(2, 10), st.floats(1, 1e6), st.integers(0, 2**32))
def test_no_quadratic_passes_in_single_precision(dimension, condition, seed):
    f, anchor, box = random_quadratic(dimension, condition, seed)
    assert not passes_probe(lambda x: float(np.float32(f(x))), anchor, box)


def test_a_probe_stays_in_the_box():
    box = Box.of([0, -3], [1e-3, 7])
    points = probe_points(np.array([box.lower, box.upper]), box)
    assert ((box.lower <= points) & (points <= box.upper)).all()


def test_a_probe_that_fails_shows_nothing():
    with pytest.warns(RuntimeWarning, match="1 of 100"):
        advice = bb.recommend(Counted(mishap=lambda call: np.nan if call == 99 else ...), *BOX)
    assert advice.algorithm == "modcma"


def test_a_sample_without_a_probe_cannot_rule_out_noise():
    sample = bb.recommend(valley, *BOX).sample
    assert bb.recommend_from_sample(sample, *BOX).algorithm == "MultiBFGS"
    advice = bb.recommend_from_sample(sample[:90], *BOX)
    assert (advice.algorithm, advice.abstained) == ("modcma", True)
    assert "MultiBFGS is passed over" in advice.reason
    assert "cannot rule either out" in advice.reason


def renamed(names):
    advisor = read_advisor(SHIPPED / "2d.npz")
    arrays = advisor.to_arrays()
    for name, array in arrays.items():
        if name.startswith("selector.") and array.dtype.kind == "U":
            arrays[name] = np.vectorize(lambda text: names.get(text, text))(array)
    return type(advisor).from_arrays(arrays)


def test_a_single_best_solver_that_takes_differences_is_no_fallback():
    swapped = renamed({"modcma": "MultiBFGS", "MultiBFGS": "modcma"})
    assert swapped.sbs == "MultiBFGS"
    assert swapped.fallback in ROBUST_OPTIMIZERS


def test_an_own_solver_is_advised_only_after_the_probe(tmp_path):
    with (tmp_path / "2d.npz").open("wb") as file:
        write_advisor(renamed({"MultiBFGS": "my_newton"}), file)
    assert bb.recommend(valley, *BOX, selectors=tmp_path).algorithm == "my_newton"
    assert bb.recommend(COARSE["rounded values"], *BOX, selectors=tmp_path).algorithm == "modcma"
