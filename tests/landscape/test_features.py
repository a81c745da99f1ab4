import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from bbselect.errors import InputError
from bbselect.landscape.ela import features
from bbselect.landscape.ela.design import MAX_DIMENSION, MAX_POINTS, Design
from bbselect.landscape.ela.features import FEATURE_NAMES, design_features, ela_features
from tests.landscape.cases import CASES, grid, rugged, sobol, uniform

pytestmark = pytest.mark.filterwarnings("error")

PFLACCO = pd.read_csv(Path(__file__).with_name("pflacco_values.csv"), index_col=0)
NOT_COMPARABLE = {
    # It refuses the whole set when one quantile has too few points, and fits rounding noise in
    # cells with no more points than dimensions: its limo values change with the order of rows.
    "flat_bottom_3d": r"ela_level.*_(25|50)|limo",
    "noise_4d": r"limo",
    "uniform_1d": r"pca",  # it asks for two components
    "uniform_20d": r"pca.expl_var_PC1",  # it estimates these by randomised SVD
}

X = sobol(2, 400)
Y = rugged(X)


def matching(pattern):
    return {name for name in FEATURE_NAMES if re.match(pattern, name)}


def checked(*args, **settings):
    """The features, once they have kept the promises that hold for every sample."""
    result = ela_features(*args, **settings)
    assert not np.isinf(result).any()
    assert set(result.attrs["reasons"]) == set(result.index[result.isna()])
    np.testing.assert_array_equal(result, ela_features(*args, **settings))
    return result


def undefined(result):
    return set(result.attrs["reasons"])


def test_names_are_pflaccos_in_its_order():
    assert list(FEATURE_NAMES) == list(PFLACCO.index)
    assert len(FEATURE_NAMES) == 67


@pytest.mark.parametrize("case", CASES)
def test_matches_pflacco(case):
    expected = PFLACCO[case].replace([np.inf, -np.inf], np.nan)
    if case in NOT_COMPARABLE:
        expected = expected[~expected.index.str.match(NOT_COMPARABLE[case])]
    found = checked(*CASES[case])[expected.index]
    pd.testing.assert_series_equal(found, expected, rtol=1e-7, atol=0, check_names=False)


@pytest.mark.parametrize("points", [sobol(2, 333), uniform(5, 401)])
def test_a_row_does_not_depend_on_the_others(points, monkeypatch):
    y = rugged(points)
    noise = np.random.default_rng(0).random((9, len(y)))
    rows = np.vstack([y, np.zeros_like(y), np.floor(y / 9), 1e150 * y, noise])
    alone = [design_features(Design(points), row[None])[0] for row in rows]
    design = Design(points)
    np.testing.assert_array_equal(design_features(design, rows), alone)
    monkeypatch.setattr(features, "_VALUES_PER_BLOCK", 3 * len(y))
    np.testing.assert_array_equal(
        design_features(design, np.asfortranarray(rows[::-1])), alone[::-1]
    )


def test_several_samples_give_a_frame_with_all_their_reasons():
    frame = ela_features(X, [Y, np.ones(len(X))])
    assert list(frame.columns) == list(FEATURE_NAMES)
    np.testing.assert_array_equal(frame.iloc[0], ela_features(X, Y))
    assert frame.attrs["reasons"]["ela_distr.skewness"] == "y is constant"
    assert ela_features(X, np.empty((0, len(X)))).shape == (0, 67)


def test_sets_choose_features_without_changing_them():
    chosen = ela_features(X, Y, sets=["ic", "pca"])
    assert set(chosen.index) == matching("ic|pca")
    np.testing.assert_array_equal(chosen, ela_features(X, Y)[chosen.index])


def test_pandas_and_lists_are_taken_and_left_alone():
    frame, series = pd.DataFrame(X), pd.Series(Y)
    np.testing.assert_array_equal(ela_features(frame, series), ela_features(X.tolist(), Y.tolist()))
    np.testing.assert_array_equal(frame, X)
    np.testing.assert_array_equal(series, Y)


def test_constant_values():
    result = checked(X, np.full(len(X), 0.1))
    assert result["ela_meta.lin_simple.intercept"] == 0.1
    assert result["ela_meta.lin_simple.coef.max"] == result["limo.length_mean"] == 0
    assert result["ic.h_max"] == result["ic.m0"] == result["disp.diff_median_02"] == 0
    assert result["disp.ratio_mean_25"] == 1
    assert undefined(result) >= matching(r".*adj_r2|ela_distr|ela_level|nbc|.*cor_init")


def test_a_plateau_at_the_bottom_loses_only_the_levels_within_it():
    result = checked(X, np.maximum(Y, np.quantile(Y, 0.3)))
    assert undefined(result) - matching("limo") == matching(r"ela_level.*_(10|25)")


def test_a_plane_has_exact_fits_and_no_spread_of_gradients():
    result = checked(X, 3 + X @ [2, -0.5])
    assert result["ela_meta.lin_simple.adj_r2"] == pytest.approx(1)
    assert result["ela_meta.lin_simple.intercept"] == pytest.approx(3)
    assert result["limo.ratio_mean"] == pytest.approx(4)
    assert undefined(result) >= matching(r"limo.cor|limo.sd_ratio")


def test_a_repeated_point_counts_once_in_the_tour_with_its_mean_value():
    repeated = np.vstack([X, X[:50], X[:50]])
    result = checked(repeated, np.concatenate([Y[:50] + 30, Y[50:], Y[:50] - 10, Y[:50] - 20]))
    assert not undefined(result)
    expected = ela_features(X, Y, sets="ic")
    np.testing.assert_allclose(result[expected.index], expected)


def test_a_grid_has_no_spread_of_nearest_distances():
    points = grid(2, 20)
    result = checked(points, rugged(points))
    assert undefined(result) == {"nbc.nn_nb.cor"}
    assert result["nbc.nn_nb.sd_ratio"] == 0


@pytest.mark.parametrize("slope", [0.0, 0.7])
def test_points_on_a_line_are_classified_as_in_one_dimension(slope):
    result = checked(np.column_stack([X[:, 0], slope * X[:, 0]]), Y)
    expected = ela_features(X[:, :1], Y, sets="ela_level")
    np.testing.assert_allclose(result[expected.index], expected)
    assert undefined(result) >= matching(r".*coef\.|.*intercept|.*cond")
    assert not undefined(result) & matching(r".*adj_r2|nbc|disp|ic")
    assert result["pca.expl_var_PC1.cov_x"] == pytest.approx(1)


@pytest.mark.parametrize(
    ("scale", "shift"), [(1e150, 0), (1e300, 0), (1e-300, 0), (2.0**-40, 1), (1, 2.0**45)]
)
def test_scale_free_features_survive_extreme_values(scale, shift):
    whole = np.argsort(np.argsort(Y)) ** 2 / 64  # stays exact when shifted
    names = sorted(matching(r".*(adj_r2|cond|skew|kurt|cor_|m0)|ela_level|nbc|disp"))
    expected = ela_features(X, whole)[names]
    np.testing.assert_allclose(checked(X, whole * scale + shift)[names], expected, rtol=1e-9)


def test_scale_free_features_survive_a_narrow_box():
    names = sorted(matching(r".*(adj_r2|cond|cor_|m0)|ela_level|nbc|disp.ratio"))
    narrow = checked(1000 + X * 1e-6, Y, bounds=(1000 - 5e-6, 1000 + 5e-6))
    np.testing.assert_allclose(narrow[names], ela_features(X, Y)[names], rtol=1e-5)


def test_integers_count_as_floats():
    points, values = np.round(X * 100).astype(int), np.round(Y).astype(np.int8)
    expected = ela_features(points * 1.0, values * 1.0, bounds=(-500, 500))
    np.testing.assert_array_equal(checked(points, values, bounds=(-500, 500)), expected)


def test_few_points_give_what_they_can():
    result = checked(X[:8], Y[:8])
    assert undefined(result) == matching(r".*quad_w_interact|ela_level|limo|disp.*_(02|05|10)")


def test_points_outside_the_bounds_cost_only_limo():
    result = checked(X, Y, bounds=(0, 1))
    assert result.attrs["reasons"] == dict.fromkeys(
        matching("limo"), "some points lie outside the bounds"
    )


@given(st.data(), st.integers(4, 60), st.integers(1, 3))
def test_any_usable_sample_gives_numbers_or_reasons(data, n, d):
    coordinates = st.integers(-2, 2).map(float) | st.floats(-5, 5)
    points = data.draw(arrays(float, (n, d), elements=coordinates))
    points[0] = 5.5
    checked(points, data.draw(arrays(float, n, elements=st.floats(-1e300, 1e300))), bounds=(-6, 6))


def _with(array, index, value):
    changed = array.copy()
    changed[index] = value
    return changed


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"y": _with(Y, 7, np.nan)}, r"y\[7\] is nan"),
        ({"y": [Y, _with(Y, 3, -np.inf)]}, r"y\[1, 3\] is -inf"),
        ({"X": _with(X, (2, 1), np.inf)}, r"X\[2, 1\] is inf"),
        ({"X": X * 1e200}, "within ±1e.150"),
        ({"y": Y[:-1]}, "X has 400 points"),
        ({"y": Y[:, None]}, r"not \(400, 1\)"),
        ({"y": ["low"] * 400}, "real numbers"),
        ({"y": Y + 1j}, "complex"),
        ({"X": [[1, 2], [3]]}, "real numbers"),
        ({"X": X[:, 0]}, r"shape \(points, dimension\)"),
        ({"X": X[:3], "y": Y[:3]}, "X has 3"),
        ({"X": np.ones_like(X)}, "are the same"),
        ({"X": np.zeros((MAX_POINTS + 1, 2))}, "20,000 points"),
        ({"X": np.zeros((400, MAX_DIMENSION + 1))}, "40 dimensions"),
        ({"bounds": (5, -5)}, "lower below upper"),
        ({"bounds": (-np.inf, 5)}, "finite"),
        ({"bounds": ([0, 0, 0], 5)}, "2 numbers"),
        ({"bounds": 5}, "lower, upper"),
        ({"ic_start": 400}, "0 to 399"),
        ({"ic_start": 1.5}, "ic_start"),
        ({"sets": ["ela_metta"]}, "Did you mean 'ela_meta'"),
        ({"sets": []}, "empty"),
    ],
)
def test_unusable_input_is_refused_with_its_cause(changes, message):
    with pytest.raises(InputError, match=message):
        ela_features(**{"X": X, "y": Y, **changes})
