"""Each fast path against a slow, obvious statement of the same thing."""

import math
from collections import Counter
from itertools import combinations, pairwise

import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist
from scipy.stats import gaussian_kde, multivariate_normal
from sklearn.model_selection import StratifiedKFold

from bbselect.landscape.ela import dispersion
from bbselect.landscape.ela.design import Design
from bbselect.landscape.ela.distribution import kernel_density
from bbselect.landscape.ela.features import ela_features
from bbselect.landscape.ela.information_content import (
    EPSILONS,
    entropy_curves,
    nearest_neighbour_tour,
)
from bbselect.landscape.ela.level_sets import error_rates
from bbselect.landscape.ela.nearest_better import NO_POINT, nearest_better
from bbselect.landscape.neighbours import nearest_neighbours
from tests.landscape.cases import clustered, grid, rugged, uniform

# Whole coordinates, so that tied distances are tied exactly.
DESIGNS = {
    "uniform": uniform(3, 250),
    "clustered": clustered(4, 200),
    "grid": grid(2, 11),
    "repeats": np.round(uniform(2, 300)),
    "line": np.outer(np.arange(170.0), [1, 2]) / 128,
    "tiny": uniform(1, 5),
}
designs = pytest.mark.parametrize("X", DESIGNS.values(), ids=DESIGNS)


def others_by_distance(X):
    distances = cdist(X, X)
    order = np.argsort(distances - np.eye(len(X)), axis=1, kind="stable")
    return order[:, 1:], distances


@designs
def test_neighbours(X):
    order, distances = others_by_distance(X)
    found = nearest_neighbours(Design(X))
    np.testing.assert_array_equal(found.rows, order[:, : found.rows.shape[1]])
    np.testing.assert_allclose(found.distances, np.take_along_axis(distances, found.rows, axis=1))


@designs
@pytest.mark.parametrize("step", [1e-9, 15, 1e9], ids=["distinct", "plateaus", "two_levels"])
def test_nearest_better(X, step):
    y = np.floor(rugged(X) / step)
    order, distances = others_by_distance(X)
    better, to_better = nearest_better(Design(X), y)
    for i, others in enumerate(order):
        distant = others[math.ceil(0.05 * len(X)) - 1 :]
        expected = [*others[y[others] < y[i]], *distant[y[distant] == y[i]], NO_POINT][0]
        assert better[i] == expected
        partner = others[0] if expected == NO_POINT else expected
        assert math.isclose(to_better[i], distances[i, partner])


@designs
def test_tour(X):
    distances = cdist(X, X)
    left = sorted(np.unique(X, axis=0, return_index=True)[1])
    stops = []
    while left:
        stops.append(min(left, key=distances[stops[-1] if stops else -1].__getitem__))
        left.remove(stops[-1])
    tour = nearest_neighbour_tour(Design(X, ic_start=len(X) - 1))
    np.testing.assert_array_equal(tour.stops, stops)
    np.testing.assert_allclose(tour.lengths, distances[stops[:-1], stops[1:]])


def test_entropy_curves():
    random = np.random.default_rng(0)
    on_thresholds = random.choice(EPSILONS, 60)
    sizes = [
        10 ** random.uniform(-7, 17, 60),
        on_thresholds,
        np.nextafter(on_thresholds, 0),
        random.choice([0, 1, np.inf], 60),
    ]
    slopes = sizes * random.choice([-1, 1], (4, 60))
    for row, entropy, turns, last in zip(slopes, *entropy_curves(slopes), strict=True):
        entropies, turn_counts = [], []
        for epsilon in EPSILONS:
            symbols = np.where(np.abs(row) < epsilon, 0, np.sign(row))
            pairs = Counter(pair for pair in pairwise(symbols.tolist()) if pair[0] != pair[1])
            entropies.append(-sum(k / 59 * math.log(k / 59, 6) for k in pairs.values()))
            turn_counts.append(np.count_nonzero(np.diff(symbols[symbols != 0])))
        np.testing.assert_allclose(entropy, entropies)
        assert turns == turn_counts[0]
        assert last == np.flatnonzero(np.array(turn_counts) > turns / 2).max()


@designs
@pytest.mark.parametrize("standard_errors", [3.0, 0.01], ids=["bracketed", "bracket_misses"])
def test_mean_and_median_distance(X, standard_errors, monkeypatch):
    monkeypatch.setattr(dispersion, "_STANDARD_ERRORS", standard_errors)
    distances = pdist(X)[pdist(X) > 0]
    found = dispersion.mean_and_median_distance(X.T.copy())
    assert found == pytest.approx((distances.mean(), np.median(distances)), rel=1e-12)


@pytest.mark.parametrize("apart", [1, 200])
def test_distances_that_are_all_zero_or_one(apart):
    coordinates = (np.arange(400) < apart)[None] * 1.0
    assert dispersion.mean_and_median_distance(coordinates) == (1, 1)
    assert np.isnan(dispersion.mean_and_median_distance(0 * coordinates)).all()


_NORMAL = np.random.default_rng(0).normal(size=900)


@pytest.mark.parametrize(
    "y",
    [_NORMAL, _NORMAL[:4], np.round(_NORMAL), np.exp(4 * _NORMAL), np.append(_NORMAL, 1e4) * 1e100],
    ids=["normal", "few", "ties", "heavy_tail", "outlier"],
)
def test_density_is_accurate_in_the_deepest_valleys(y):
    bandwidth = y.std(ddof=1) * len(y) ** -0.2
    nodes = np.linspace(y.min() - 3 * bandwidth, y.max() + 3 * bandwidth, 512)
    density, spacing = kernel_density(np.sort(y), bandwidth)
    expected = gaussian_kde(y)(nodes)
    assert spacing == pytest.approx(nodes[1] - nodes[0])
    np.testing.assert_allclose(density, expected, rtol=1e-6, atol=1e-320)
    np.testing.assert_array_equal(density == 0, expected == 0)


def gaussian_error(X, labels, train, test, pooled):
    classes = [X[train][labels[train] == label] for label in (False, True)]
    covariances = [np.cov(members.T) for members in classes]
    if pooled:
        weights = [len(members) - 1 for members in classes]
        covariances = [np.average(covariances, axis=0, weights=weights)] * 2
    scores = [
        multivariate_normal(members.mean(axis=0), covariance).logpdf(X[test]) + np.log(len(members))
        for members, covariance in zip(classes, covariances, strict=True)
    ]
    return np.mean(np.argmax(scores, axis=0) != labels[test])


@pytest.mark.parametrize("X", [uniform(1, 107), uniform(3, 253), clustered(4, 199)])
def test_error_rates(X):
    y = rugged(X)
    rows = np.array([y < np.quantile(y, 0.2), y > np.quantile(y, 0.2), y < np.median(y)])
    for labels, found in zip(rows, error_rates(X.T.copy(), rows), strict=True):
        folds = list(StratifiedKFold(10).split(X, labels))
        expected = [
            np.mean([gaussian_error(X, labels, *fold, pooled) for fold in folds])
            for pooled in (True, False)
        ]
        np.testing.assert_allclose(found, expected)


def test_a_flat_class_has_lda_but_no_qda():
    X = grid(2, 15)
    lda, qda = error_rates(X.T.copy(), X[None, :, 0] == -5)[0]
    assert 0 <= lda <= 1 / 15 + 0.01
    assert np.isnan(qda)


@pytest.mark.parametrize("X", [clustered(4, 200), grid(3, 3), grid(5, 2).repeat(3, axis=0)])
def test_the_largest_regression_also_on_dependent_terms(X):
    y = rugged(X) + uniform(1, len(X))[:, 0]
    simple = [*X.T, *X.T**2]
    terms = np.column_stack(
        [np.ones(len(X)), *simple, *(a * b for a, b in combinations(simple, 2))]
    )
    residuals = y - terms @ np.linalg.lstsq(terms, y)[0]
    expected = 1 - residuals @ residuals / (len(X) - terms.shape[1]) / y.var(ddof=1)
    found = ela_features(X, y, sets="ela_meta")["ela_meta.quad_w_interact.adj_r2"]
    assert found == pytest.approx(expected, rel=1e-7)


def test_sparse_cells_get_the_shortest_gradient():
    X = uniform(4, 333)
    y = rugged(X)
    cells = np.unique(np.floor((X + 5) * 0.3), axis=0, return_inverse=True)[1]
    gradients = []
    for cell in range(cells.max() + 1):
        points, values = X[cells == cell], y[cells == cell]
        centred = points - points.mean(axis=0)
        gradients.append(np.linalg.lstsq(centred, values - values.mean(), rcond=1e-9)[0])
    found = ela_features(X, y, sets="limo")
    assert found["limo.length_mean"] == pytest.approx(np.linalg.norm(gradients, axis=1).mean())
    assert found["limo.sd_mean_reg"] == pytest.approx(np.std(gradients, axis=0, ddof=1).mean())


def test_first_principal_component_in_many_dimensions():
    X = uniform(20, 600)
    variances = np.linalg.eigvalsh(np.corrcoef(X.T, rugged(X)))
    found = ela_features(X, rugged(X), sets="pca")["pca.expl_var_PC1.cor_init"]
    assert found == pytest.approx(variances.max() / variances.sum())
