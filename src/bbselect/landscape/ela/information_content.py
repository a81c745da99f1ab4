"""ic: the ruggedness of y along a nearest-neighbour tour (Muñoz et al. 2015).

At a sensitivity ε, each step of the tour is a fall, a rise, or flat if its slope is below ε.
"""

import math
from typing import NamedTuple

import numpy as np

from bbselect.arrays import Bools, Floats, Ints
from bbselect.jit.decorators import lean_kernel, routine
from bbselect.landscape.ela.design import Design, Samples
from bbselect.landscape.ela.feature_values import FeatureValues
from bbselect.landscape.neighbours import nearest_neighbours, squared_distances

NAMES = ("ic.h_max", "ic.eps_s", "ic.eps_max", "ic.eps_ratio", "ic.m0")

_LEAST_EXPONENT, _MOST_EXPONENT, _EXPONENTS = -5, 15, 1000
EPSILONS = np.append(0.0, 10 ** np.linspace(_LEAST_EXPONENT, _MOST_EXPONENT, _EXPONENTS))
_SETTLED_ENTROPY = 0.05
_LEAST_STOPS = 3


class Tour(NamedTuple):
    stops: Ints  # rows of X; a repeated point appears once, as its first row
    lengths: Floats  # of the steps between them
    repeats: Ints  # the other rows
    originals: Ints  # the first row of each of those


def compute(design: Design, samples: Samples, table: FeatureValues) -> None:
    tour = design.once(nearest_neighbour_tour)
    if len(tour.stops) < _LEAST_STOPS:
        table.rule_out(NAMES, f"fewer than {_LEAST_STOPS} distinct points")
        return
    slopes = np.diff(_values_along(tour, samples.values), axis=1) / tour.lengths
    entropy, turns, half_turns_at = entropy_curves(slopes)

    highest = entropy.max(axis=1)
    table.put("ic.h_max", highest)
    settled = entropy < _SETTLED_ENTROPY
    table.rule_out(["ic.eps_s"], "slopes exceed the largest ε", where=~settled.any(axis=1))
    table.put("ic.eps_s", np.log10(EPSILONS[settled.argmax(axis=1)]), "y is settled at ε = 0")
    table.put("ic.eps_max", _median_epsilon(entropy == highest[:, None]))
    table.rule_out(["ic.eps_ratio"], "y never turns along the tour", where=turns == 0)
    table.put("ic.eps_ratio", np.log10(EPSILONS[half_turns_at]), "slopes are below the least ε")
    table.put("ic.m0", turns / (slopes.shape[1] - 1))


def nearest_neighbour_tour(design: Design) -> Tour:
    rows = np.arange(design.size)
    neighbours = design.once(nearest_neighbours)
    is_repeat = (neighbours.distances[:, 0] == 0) & (neighbours.rows[:, 0] < rows)
    first_rows = np.where(is_repeat, neighbours.rows[:, 0], rows)
    stops = np.full(design.size - is_repeat.sum(), first_rows[design.ic_start])
    lengths = np.empty(len(stops) - 1)
    _walk(design.coordinates, *neighbours, is_repeat.copy(), stops, lengths, np.empty(design.size))
    return Tour(stops, lengths, rows[is_repeat], first_rows[is_repeat])


def entropy_curves(slopes: Floats) -> tuple[Floats, Ints, Ints]:
    """Summarise the slopes (m, steps) of m tours.

    Returns the entropy at each ε, the number of turns at ε = 0, and the index of the last ε at
    which more than half of those turns remain.
    """
    m, steps = slopes.shape
    shares = np.arange(1, steps) / (steps - 1)
    entropy_terms = np.append(0.0, -(shares * np.log(shares) / np.log(6)))  # by count
    # Each step's first flat ε, to within one; the kernel makes it exact.
    per_decade = (_EXPONENTS - 1) / (_MOST_EXPONENT - _LEAST_EXPONENT)
    exponents = np.log10(np.abs(slopes).clip(EPSILONS[1], EPSILONS[-1]))
    flat_from = ((exponents - _LEAST_EXPONENT) * per_decade + 0.5).astype(np.int64) + 1

    entropy = np.empty((m, len(EPSILONS)))
    turns = np.empty((2, m), dtype=np.int64)
    for row in range(m):
        changes = np.zeros((len(EPSILONS) + 1, 9), dtype=np.int64)
        _entropy_curve(slopes[row], flat_from[row], entropy_terms, changes, entropy[row])
        turns[:, row] = _halve_turns(slopes[row], flat_from[row])
    return entropy, turns[0], turns[1]


def _values_along(tour: Tour, values: Floats) -> Floats:
    """Return the values along the tour. A repeated point gets the mean of its values."""
    if len(tour.repeats):
        copies = np.bincount(tour.originals)[tour.originals] + 1
        shifts = (values[:, tour.repeats] - values[:, tour.originals]) / copies
        values = values.copy()
        np.add.at(values.T, tour.originals, shifts.T)
    return values.take(tour.stops, axis=1)


def _median_epsilon(chosen: Bools) -> Floats:
    counts = chosen.sum(axis=1)
    starts = np.cumsum(counts) - counts
    epsilons = EPSILONS[chosen.nonzero()[1]]
    return (epsilons[starts + (counts - 1) // 2] + epsilons[starts + counts // 2]) / 2


@lean_kernel
def _walk(
    coordinates: Floats,
    listed: Ints,
    listed_distances: Floats,
    visited: Bools,
    stops: Ints,
    lengths: Floats,
    work: Floats,
) -> None:
    """Go from stops[0] to the nearest unvisited point, again and again."""
    for step in range(len(lengths)):
        here = stops[step]
        visited[here] = True
        for k in range(listed.shape[1]):
            if not visited[listed[here, k]]:
                stops[step + 1] = listed[here, k]
                lengths[step] = listed_distances[here, k]
                break
        else:
            squared_distances(coordinates, here, work)
            least = np.inf
            for j in range(len(work)):
                if work[j] < least and not visited[j]:
                    least = work[j]
                    stops[step + 1] = j
            lengths[step] = math.sqrt(least)


@lean_kernel
def _entropy_curve(
    slopes: Floats, flat_from: Ints, entropy_terms: Floats, changes: Ints, entropy: Floats
) -> None:
    """A pair of steps changes kind at two ε only, so note those changes and sum them up.

    A step is 0 (fall), 1 (flat) or 2 (rise), and a pair's kind is 3 · first + second.
    """
    for i in range(len(slopes)):
        flat_from[i] += abs(slopes[i]) >= EPSILONS[flat_from[i]]
        flat_from[i] *= slopes[i] != 0
    for i in range(len(slopes) - 1):
        first, second = 2 * (slopes[i] > 0), 2 * (slopes[i + 1] > 0)
        early, late = min(flat_from[i], flat_from[i + 1]), max(flat_from[i], flat_from[i + 1])
        steep = 3 * first + second
        half_flat = 3 + second if flat_from[i] == early else 3 * first + 1
        changes[0, steep] += 1
        changes[early, steep] -= 1
        changes[early, half_flat] += 1
        changes[late, half_flat] -= 1
    for level in range(len(entropy)):
        total = 0.0
        for kind in (1, 2, 3, 5, 6, 7):  # the unequal pairs; ties for h_max depend on this order
            total += entropy_terms[changes[level, kind]]
            changes[level + 1, kind] += changes[level, kind]
        entropy[level] = total


@lean_kernel
def _halve_turns(slopes: Floats, flat_from: Ints) -> tuple[int, int]:
    """Find the last ε that keeps over half of the turns, by bisection: no larger ε adds a turn."""
    low, high = np.int64(0), np.int64(len(EPSILONS))
    turns = _count_turns(slopes, flat_from, low)
    while high - low > 1:
        middle = (low + high) // 2
        if 2 * _count_turns(slopes, flat_from, middle) > turns:
            low = middle
        else:
            high = middle
    return turns, int(low)


@routine
def _count_turns(slopes: Floats, flat_from: Ints, level: np.int64) -> int:
    turns = 0
    previous = 0
    for i in range(len(slopes)):
        direction = (flat_from[i] > level) * (2 * (slopes[i] > 0) - 1)
        turns += direction * previous < 0
        previous = direction + previous * (direction == 0)
    return turns
