"""limo: how the gradients of linear models differ between the cells of a grid."""

from typing import NamedTuple

import numpy as np

from bbselect.arrays import Floats, Ints
from bbselect.landscape.ela.design import Design, Samples
from bbselect.landscape.ela.feature_values import FeatureValues
from bbselect.landscape.ela.moments import ROUNDING_NOISE, Standardised, denoised, standardise
from bbselect.landscape.ela.whitening import RANK_TOLERANCE

NAMES = (
    "limo.avg_length",
    "limo.avg_length_norm",
    "limo.length_mean",
    "limo.length_sd",
    "limo.cor",
    "limo.cor_norm",
    "limo.ratio_mean",
    "limo.ratio_sd",
    "limo.sd_ratio_reg",
    "limo.sd_ratio_norm",
    "limo.sd_mean_reg",
    "limo.sd_mean_norm",
)

_LEAST_BLOCKS = 3
_NO_SPREAD = "a coefficient is the same in all cells"
_ZERO_COEFFICIENT = "a coefficient is zero in some cell"


class _Cells(NamedTuple):
    """The occupied cells. A cell's gradient is a weighted sum of its values."""

    members: Ints  # (n,) the points, cell by cell
    leaders: Ints  # (n,) the first point of each member's cell
    starts: Ints  # (cells,) positions in `members`
    weights: Floats  # (d, n)


def compute(design: Design, samples: Samples, table: FeatureValues) -> None:
    cells = design.once(_cells)
    if isinstance(cells, str):
        table.rule_out(NAMES, cells)
        return
    # Differences within a cell are used, so that a plateau's gradient is exactly zero.
    rises = samples.values.take(cells.members, axis=1) - samples.values.take(cells.leaders, axis=1)
    gradients = np.add.reduceat(rises[:, None, :] * cells.weights, cells.starts, axis=2)
    sizes = np.abs(gradients)  # (m, d, cells)
    largest, smallest = sizes.max(axis=1), sizes.min(axis=1)
    lengths = np.hypot.reduce(gradients, axis=1)

    flat = (lengths == 0).any(axis=1)
    table.rule_out(
        [name for name in NAMES if name.endswith("_norm")],
        "a cell is flat or holds one point",
        where=flat,
    )
    raw, unit = denoised(gradients), denoised(gradients / lengths[:, None, :])
    length = standardise(lengths)
    ratio = standardise(np.where(smallest > ROUNDING_NOISE * largest, largest / smallest, np.nan))
    table.put("limo.avg_length", np.hypot.reduce(raw.mean, axis=1))
    table.put("limo.avg_length_norm", np.hypot.reduce(unit.mean, axis=1))
    table.put("limo.length_mean", length.mean)
    table.put("limo.length_sd", length.sd)
    table.put("limo.cor", _mean_correlation(raw), _NO_SPREAD)
    table.put("limo.cor_norm", _mean_correlation(unit), _NO_SPREAD)
    table.put("limo.ratio_mean", ratio.mean, _ZERO_COEFFICIENT)
    table.put("limo.ratio_sd", ratio.sd, _ZERO_COEFFICIENT)
    for kind, sd in (("reg", raw.sd), ("norm", unit.sd)):
        table.put(f"limo.sd_ratio_{kind}", sd.max(axis=1) / sd.min(axis=1), _NO_SPREAD)
        table.put(f"limo.sd_mean_{kind}", sd.mean(axis=1))


def _mean_correlation(coefficients: Standardised) -> Floats:
    """Average the correlation over all pairs of coordinates, from the variance of their sum."""
    _, d, cells = coefficients.scores.shape
    total = coefficients.scores.sum(axis=1)
    mean = (np.vecdot(total, total) / (cells - 1) - d) / (d * (d - 1))
    return np.where((coefficients.sd > 0).all(axis=1), mean, np.nan)


def _blocks_per_axis(size: int, dimension: int) -> int:
    """Return pflacco's default, whose formula has base and exponent this way round."""
    blocks = 1
    while 3 * dimension ** (blocks + 1) < size:
        blocks += 1
    return blocks


def _cells(design: Design) -> _Cells | str:
    """Return the cells, or the reason why this design has no limo features."""
    points, d = design.coordinates.T, design.dimension
    if d == 1:
        return "the grid needs two dimensions"
    blocks = _blocks_per_axis(design.size, d)
    if blocks < _LEAST_BLOCKS:
        return f"too few points for {_LEAST_BLOCKS} cells along each axis"
    if (points < design.lower).any() or (points > design.upper).any():
        return "some points lie outside the bounds"
    positions = (points - design.lower) / ((design.upper - design.lower) / blocks)
    cell_of = np.minimum(positions.astype(np.int64), blocks - 1) @ blocks ** np.arange(d)
    members = np.argsort(cell_of, kind="stable")
    _, starts, counts = np.unique(cell_of[members], return_index=True, return_counts=True)
    if counts.max() <= d:
        return "no cell holds enough points for a linear model"
    if len(counts) == 1:
        return "all points lie in one cell"

    # A cell with too few points gets the shortest gradient that fits, as in pflacco.
    weights = np.empty((d, design.size))
    for count in np.unique(counts):
        slots = starts[counts == count, None] + np.arange(count)  # (cells, count)
        offsets = points[members[slots]] - points[members[slots[:, :1]]]
        offsets -= offsets.mean(axis=1, keepdims=True)
        weights[:, slots] = np.linalg.pinv(offsets, rtol=RANK_TOLERANCE).transpose(1, 0, 2)
    return _Cells(members, np.repeat(members[starts], counts), starts, weights)
