import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial import KDTree

from bbselect.errors import InputError
from bbselect.landscape.black_box import black_box_design, black_box_features


def points(count=1000, dimension=2):
    return np.random.default_rng(0).uniform(-5, 5, (count, dimension))


def sphere(X, optimum=1.0):
    return np.square(X - optimum).sum(axis=1)


def rastrigin(X):
    return sphere(X) - 10 * np.cos(2 * np.pi * X).sum(axis=1)


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.integers(2, 6), st.integers(-200, 200), st.floats(-100, 100))
def test_shift_and_scale_change_nothing(dimension, exponent, shift):
    X = points(50 * dimension, dimension)
    Y = np.array([sphere(X), rastrigin(X)])
    moved = black_box_features(X, (Y + shift) * 10.0**exponent)
    pd.testing.assert_frame_equal(moved, black_box_features(X, Y), atol=1e-4, rtol=0)


@pytest.mark.parametrize(
    "X",
    [
        points(20),
        points(30, 3),
        points(400, 40),
        np.zeros((40, 2)),
        np.repeat(points(8), 5, axis=0),
        np.linspace([-5] * 3, [5] * 3, 60),
        np.mgrid[-5:6, -5:6].reshape(2, -1).T,
        1 + 1e-9 * points(60),
    ],
    ids=["fewest", "fewest in 3d", "40d", "one point", "repeats", "line", "grid", "cluster"],
)
def test_any_design_and_any_values_give_the_same_finite_columns(X):
    y, ramp = sphere(X), np.arange(len(X))
    Y = [y, 0 * y, X[:, 0], ramp == 3, ramp != 3, (-1.0) ** ramp * 1e308, 1e-300 * y]
    Y.append(np.where(ramp == 0, 1e300, 1e-300 * ramp))
    with np.errstate(over="raise", divide="raise", invalid="raise"):
        features = black_box_features(X, Y)
    assert np.isfinite(features).all(axis=None)
    assert list(features) == list(black_box_features(points(20), np.arange(20)))


def test_a_sample_has_the_same_features_alone_and_among_many():
    X = points(100)
    Y = np.random.default_rng(1).random((70, 100))
    assert black_box_features(X, Y).iloc[67].to_numpy() == pytest.approx(
        black_box_features(X, Y[67]).iloc[0].to_numpy(), abs=1e-8
    )


def test_the_design_agrees_with_a_tree_and_with_calculus():
    design = black_box_design(points(300, 3))
    nearest = KDTree(design.points).query(design.points, design.nearest.shape[1])[1]
    assert (design.nearest == nearest).all()
    y = design.points @ [1.0, -2.0, 3.0]
    rises = y[design.nearest[:, 1 : 1 + design.slope.shape[2]]] - y[:, None]
    assert np.allclose(np.einsum("nij,nj->ni", design.slope, rises), [1, -2, 3])


def test_the_fit_is_the_adjusted_error_of_least_squares():
    X = points(200)
    y = rastrigin(X)
    logs = np.log(y - y.min() + np.sort(y)[3] - y.min())
    left = np.linalg.lstsq(np.c_[np.ones(200), X], logs)[1][0] / (200 - 3) / logs.var()
    assert black_box_features(X, y).at[0, "fit.linear"] == pytest.approx(np.log(left), abs=1e-6)


def test_features_tell_what_they_are_named_for():
    X = points()
    along, across = X[:, 0] + X[:, 1], X[:, 0] - X[:, 1]
    functions = {
        "sphere": sphere(X),
        "corner": sphere(X, 4.0),
        "rugged": rastrigin(X),
        "cone": np.sqrt(sphere(X)),
        "valley": X[:, 0] ** 2 + 100 * X[:, 1] ** 2,
        "rotated": along**2 + 100 * across**2,
        "trap": np.minimum(sphere(X, 0.0) + 1, 2 * sphere(X, 4.0)),
    }
    f = black_box_features(X, list(functions.values())).set_axis(list(functions)).T
    where = f.loc["best.from_centre", ["sphere", "corner"]]
    assert where.tolist() == pytest.approx([0.2, 0.8], abs=0.05)
    assert f["rugged"]["all.median_kinks"] > f["sphere"]["all.median_kinks"] + 3
    assert f["sphere"]["profile.step6"] - f["cone"]["profile.step6"] > 0.5
    assert f["valley"]["near.elongation"] > f["sphere"]["near.elongation"] + 3
    assert f["rotated"]["near.rotation"] > f["valley"]["near.rotation"] + 3
    hits = f.loc["walk.strategy_from_centre.hits"]
    assert hits["trap"] < 0.1 < 0.9 < min(hits["sphere"], hits["corner"])


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (points(19), np.ones(19), "at least 20 points"),
        (points(20), np.ones(21), "must have shape"),
        (points(20), np.full(20, np.nan), "finite"),
    ],
)
def test_bad_input_is_named(X, y, message):
    with pytest.raises(InputError, match=message):
        black_box_features(X, y)
