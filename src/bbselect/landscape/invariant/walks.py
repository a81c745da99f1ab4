"""Black-box features from searches that move between the sampled points and evaluate nothing.

Where they end tells whether a local search from the centre, or from anywhere, finds the best basin.
"""

import numpy as np

from bbselect.arrays import Ints
from bbselect.landscape.invariant.samples import Features, Samples, at, rms

_WALKERS = 48
_GENERATIONS = 30
_LAST_STEPS = 4
_LONGEST_DESCENT = 60
_STRIDE = 0.25  # the share of all neighbours that a striding descent looks at
_NEAR = 0.03  # in half-widths of the box: smaller distances count as about equal
# Each strategy has a name, a number of central points to start from (0 means anywhere), the share
# of all neighbours that it first reaches, and a number of offspring.
_STRATEGIES = (("wide_from_centre", 4, 1.0, 6), ("from_centre", 16, 1 / 3, 6), ("wide", 0, 1.0, 12))


def walks(samples: Samples) -> Features:
    """Run steepest descents, and (1, λ) evolution strategies whose reach shrinks as they go."""
    design = samples.design
    count, reach = len(design.points), design.nearest.shape[1] - 1
    random = np.random.default_rng(0)  # the same moves for every sample
    anywhere = random.permutation(count)
    ends = {}
    central = design.central_first[: max(4, min(32, count // 50))]
    for name, starts in ("descent_from_centre", central), ("descent", anywhere[:_WALKERS]):
        walkers = np.tile(starts, (len(samples.ranks), 1))
        ends[name] = _descend(samples, walkers, design.adjacent, _LONGEST_DESCENT)
        stride = max(round(_STRIDE * reach), design.adjacent)
        ends[f"striding_{name}"] = _descend(samples, walkers, stride, _LONGEST_DESCENT)
    for name, central_starts, share, offspring in _STRATEGIES:
        starts = design.central_first[:central_starts] if central_starts else anywhere
        walkers = np.tile(np.resize(starts, _WALKERS), (len(samples.ranks), 1))
        first = max(share * reach, design.adjacent)
        for radius in np.geomspace(first, design.adjacent, _GENERATIONS).round().astype(int):
            moves = random.integers(radius, size=(_WALKERS, offspring), endpoint=True)
            walkers = _best_of(
                samples, design.nearest.take(walkers[..., None] * (reach + 1) + moves)
            )
        ends[f"strategy_{name}"] = _descend(samples, walkers, 2 * design.adjacent, _LAST_STEPS)
    for name, walkers in ends.items():
        yield from ((f"{name}.{label}", value) for label, value in _outcome(samples, walkers))


def _descend(samples: Samples, walkers: Ints, neighbours: int, steps: int) -> Ints:
    for _ in range(steps):
        before = walkers
        walkers = _best_of(samples, samples.design.nearest[before, : 1 + neighbours])
        if np.array_equal(walkers, before):
            break
    return walkers


def _best_of(samples: Samples, candidates: Ints) -> Ints:
    """Pick each walker's best point (m, walkers) among its candidates (m, walkers, choices)."""
    return at(samples.order, at(samples.ranks, candidates).min(axis=2))


def _outcome(samples: Samples, walkers: Ints) -> Features:
    ranks, points = at(samples.ranks, walkers), samples.design.points[walkers]
    distances = rms(points - samples.best[:, None])
    yield "hits", (ranks == 0).mean(axis=1)
    yield "rank", np.log1p(ranks).mean(axis=1)
    yield "height", at(samples.logs, walkers).mean(axis=1) - samples.logs.min(axis=1)
    yield "distance", distances.mean(axis=1)
    yield "log_distance", np.log(distances + _NEAR).mean(axis=1)
    yield "scatter", np.log(points.std(axis=1).mean(axis=1) + _NEAR)
