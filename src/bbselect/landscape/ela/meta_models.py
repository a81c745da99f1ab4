"""ela_meta: how well linear and quadratic models fit (Mersmann et al. 2011).

The models are fitted on standard scores. That spans the same functions as the raw coordinates
do, and stays well conditioned in any box.
"""

from typing import NamedTuple

import numpy as np

from bbselect.arrays import Floats
from bbselect.landscape.ela.design import Design, Samples
from bbselect.landscape.ela.feature_values import CONSTANT_Y, FeatureValues
from bbselect.landscape.ela.whitening import whitening

_LINEAR_COEFFICIENTS = tuple(
    f"ela_meta.lin_simple.{name}"
    for name in ("intercept", "coef.min", "coef.max", "coef.max_by_min")
)
_CONDITION = "ela_meta.quad_simple.cond"
NAMES = (
    "ela_meta.lin_simple.adj_r2",
    *_LINEAR_COEFFICIENTS,
    "ela_meta.lin_w_interact.adj_r2",
    "ela_meta.quad_simple.adj_r2",
    _CONDITION,
    "ela_meta.quad_w_interact.adj_r2",
)

_UNDETERMINED = "the points do not determine the model's coefficients"
_ZERO_COEFFICIENT = "the smallest coefficient is zero"


class _Model(NamedTuple):
    terms: slice  # its rows among the design's terms
    size: int
    whitening: Floats  # (rank, size)


class _Regressions(NamedTuple):
    terms: Floats  # (p, n), centred
    models: dict[str, _Model]  # those with no more coefficients than there are points


def compute(design: Design, samples: Samples, table: FeatureValues) -> None:
    terms, models = design.once(_regressions)
    n, y = design.size, samples.standard
    moments = np.matvec(terms, y.scores)
    coefficients = {}
    for name in ("lin_simple", "lin_w_interact", "quad_simple", "quad_w_interact"):
        feature = f"ela_meta.{name}.adj_r2"
        model = models.get(name)
        if model is None or n <= model.size + 1:
            table.rule_out([feature], "too few points for the model's terms")
        if model is None:
            continue
        projection = np.matvec(model.whitening, moments[:, model.terms])
        unexplained = np.maximum(n - 1 - np.vecdot(projection, projection), 0)
        table.rule_out([feature], CONSTANT_Y, where=y.sd == 0)
        table.put(feature, 1 - unexplained / (n - model.size - 1))
        if name.endswith("simple") and len(model.whitening) == model.size:
            coefficients[name] = np.vecmat(projection, model.whitening)

    x = design.standard
    if "lin_simple" in coefficients:
        slopes = coefficients["lin_simple"] / x.sd * y.sd[:, None]
        least, most = np.abs(slopes).min(axis=1), np.abs(slopes).max(axis=1)
        table.put("ela_meta.lin_simple.intercept", y.mean - np.vecdot(slopes, x.mean))
        table.put("ela_meta.lin_simple.coef.min", least)
        table.put("ela_meta.lin_simple.coef.max", most)
        table.put("ela_meta.lin_simple.coef.max_by_min", most / least, _ZERO_COEFFICIENT)
    else:
        table.rule_out(_LINEAR_COEFFICIENTS, _UNDETERMINED)
    if "quad_simple" in coefficients:
        curvatures = np.abs(coefficients["quad_simple"][:, : design.dimension]) / x.sd**2
        table.put(_CONDITION, curvatures.max(axis=1) / curvatures.min(axis=1), _ZERO_COEFFICIENT)
    else:
        table.rule_out([_CONDITION], _UNDETERMINED)


def _regressions(design: Design) -> _Regressions:
    """Order the terms x², x, x·x, x·x², x²·x², so that each model's terms are adjacent."""
    d, n = design.dimension, design.size
    pairs = d * (d - 1) // 2
    spans = {
        "lin_simple": (d, 2 * d),
        "lin_w_interact": (d, 2 * d + pairs),
        "quad_simple": (0, 2 * d),
        "quad_w_interact": (0, 2 * d + 2 * pairs + d * d),
    }
    spans = {name: (start, stop) for name, (start, stop) in spans.items() if stop - start < n}
    terms = np.empty((max((stop for _, stop in spans.values()), default=0), n))

    x = design.standard.scores
    squares = x * x
    products: list[tuple[Floats, Floats | float]] = [
        (x, x),
        (x, 1.0),
        *((x[i + 1 :], x[i]) for i in range(d)),
        *((squares, x[i]) for i in range(d)),
        *((squares[i + 1 :], squares[i]) for i in range(d)),
    ]
    filled = 0
    for rows, factor in products:
        if filled < len(terms):
            np.multiply(rows, factor, out=terms[filled : filled + len(rows)])
            filled += len(rows)
    terms -= terms.mean(axis=1, keepdims=True)

    models = {
        name: _Model(slice(start, stop), stop - start, whitening(terms[start:stop]))
        for name, (start, stop) in spans.items()
    }
    return _Regressions(terms, models)
