"""disp: distances among the best points against those among all (Lunacek and Whitley 2006)."""

import math
from functools import cache

import numpy as np

from bbselect.arrays import Floats
from bbselect.jit.decorators import lean_kernel
from bbselect.landscape.ela.design import Design, Samples
from bbselect.landscape.ela.feature_values import FeatureValues
from bbselect.landscape.neighbours import squared_distances

_PERCENTS = (2, 5, 10, 25)
NAMES = tuple(
    f"disp.{comparison}_{average}_{percent:02d}"
    for comparison in ("ratio", "diff")
    for average in ("mean", "median")
    for percent in _PERCENTS
)

# These decide speed only; the median is exact whatever they are.
_PAIRS_KEPT_WHOLE = 10_000
_MOST_PROBES = 2**16
_STANDARD_ERRORS = 3.0


def compute(design: Design, samples: Samples, table: FeatureValues) -> None:
    overall = design.once(_overall)
    best = np.empty((len(samples.values), len(_PERCENTS), 2))
    for row, thresholds in enumerate(samples.quantiles(_PERCENTS)):
        for column, threshold in enumerate(thresholds):
            chosen = design.coordinates.compress(samples.values[row] <= threshold, axis=1)
            is_all = chosen.shape[1] == design.size
            best[row, column] = overall if is_all else mean_and_median_distance(chosen)

    for column, percent in enumerate(_PERCENTS):
        reason = f"the best {percent}% are fewer than two distinct points"
        for k, average in enumerate(("mean", "median")):
            among_best = best[:, column, k]
            table.put(f"disp.ratio_{average}_{percent:02d}", among_best / overall[k], reason)
            table.put(f"disp.diff_{average}_{percent:02d}", among_best - overall[k], reason)


def _overall(design: Design) -> tuple[float, float]:
    return mean_and_median_distance(design.coordinates)


def mean_and_median_distance(coordinates: Floats) -> tuple[float, float]:
    """Compute the mean and median of the nonzero distances between points (d, n).

    To save memory, a sample of pairs brackets the median, and only distances in there are kept.
    """
    n = coordinates.shape[1]
    pairs = n * (n - 1) // 2
    probes = _probe(coordinates, pairs) if pairs > _PAIRS_KEPT_WHOLE else np.empty(0)
    margin = _STANDARD_ERRORS * 0.5 / math.sqrt(len(probes)) if len(probes) else 0.5
    capacity = 0
    while True:
        low, high = 0.0, math.inf
        if margin < 0.5:
            low, high = (probes[int((0.5 + side) * len(probes))] for side in (-margin, margin))
        kept = np.empty(max(capacity, int(3 * margin * pairs)) + n)
        totals = np.zeros(n)
        zeros, below, count = _scan_pairs(coordinates, low, high, kept, totals, np.empty(n))
        if zeros == pairs:
            return math.nan, math.nan
        lower, upper = (pairs + zeros - 1) // 2 - below, (pairs + zeros) // 2 - below
        if lower < 0 or upper >= count:
            margin = min(2 * margin, 0.5)
        elif count > len(kept) - n:
            capacity = count
        else:
            kept[:count].partition(upper)
            middle = math.sqrt(kept[: lower + 1].max()) + math.sqrt(kept[upper])
            return totals.sum() / (pairs - zeros), middle / 2


def _probe(coordinates: Floats, pairs: int) -> Floats:
    """Return the nonzero squared distances of some pairs, ascending."""
    probes = np.zeros(min(int(pairs ** (2 / 3)), _MOST_PROBES))
    _measure_pairs(coordinates, _pair_fractions(), probes)
    probes.sort()
    return probes[probes.searchsorted(0.0, side="right") :]


@cache
def _pair_fractions() -> Floats:
    return np.random.default_rng(0).random((_MOST_PROBES, 2))


@lean_kernel
def _measure_pairs(coordinates: Floats, fractions: Floats, squares: Floats) -> None:
    d, n = coordinates.shape
    for pair in range(len(squares)):
        i, j = int(fractions[pair, 0] * n), int(fractions[pair, 1] * n)
        for axis in range(d):
            gap = coordinates[axis, i] - coordinates[axis, j]
            squares[pair] += gap * gap


@lean_kernel
def _scan_pairs(
    coordinates: Floats, low: float, high: float, kept: Floats, totals: Floats, work: Floats
) -> tuple[int, int, int]:
    """Count the squared distances that are zero, below `low`, and within [low, high].

    The last kind is kept while `kept` has n places to spare. `totals` sums the distances.
    """
    n = coordinates.shape[1]
    zeros = below = count = 0
    for i in range(1, n):
        squares = work[:i]
        squared_distances(coordinates, i, squares)
        for j in range(i):
            totals[j] += math.sqrt(squares[j])
            zeros += squares[j] == 0
            below += squares[j] < low
        free = kept[min(count, len(kept) - n) :]
        found = np.uint64(0)  # unsigned, which spares the check for a negative index
        for j in range(i):
            square = squares[j]
            free[found] = square
            found += np.uint64((square >= low) & (square <= high))
        count += int(np.int64(found))
    return zeros, below, count
