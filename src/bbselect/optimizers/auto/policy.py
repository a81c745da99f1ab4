"""The policy: a small network from the observations to a chance for each possible decision.

Decision k starts an episode of kind k, and the last one lets the current episode go on.
"""

import math
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bbselect.arrays import Floats
from bbselect.errors import InputError
from bbselect.jit.decorators import routine
from bbselect.optimizers.auto.archive import copy
from bbselect.optimizers.auto.episodes import EPISODES, KEPT, TABLE
from bbselect.optimizers.auto.linear_algebra import add_multiple
from bbselect.optimizers.auto.observation import (
    DIMENSION,
    FAILURES,
    IS_FIRST,
    LOOKS_FINISHED,
    OBSERVATIONS,
)
from bbselect.optimizers.auto.tuning import RANGES, untrained_tuning

SHIPPED = Path(__file__).with_name("policy.npz")
GO_ON = len(EPISODES)
DECISIONS = GO_ON + 1


class Policy(NamedTuple):
    """A network of two layers, and the constants of the searches that were trained with it.

    The first layer maps the observations to the hidden units, and also straight to the logits of
    the decisions. Its last row holds the biases.
    """

    first: Floats  # (observations + 1, hidden + decisions)
    second: Floats  # (hidden, decisions)
    tuning: Floats  # the searches' constants, as `tuning.as_record` takes them


def untrained_policy(hidden: int = 64, seed: int = 0) -> Policy:
    """It goes on until an episode looks finished, and then starts any kind that has not failed.

    Like IPOP-CMA-ES, it prefers a small population at first and a large one later. A large one is a
    poor start, and training that had to find this out would learn to avoid it everywhere.
    """
    first = np.zeros((OBSERVATIONS + 1, hidden + DECISIONS))
    first[:, :hidden] = np.random.default_rng(seed).normal(0, 0.25, (OBSERVATIONS + 1, hidden))
    logits = first[:, hidden:]
    logits[-1, GO_ON], logits[LOOKS_FINISHED, GO_ON] = 5.0, -4.0
    logits[FAILURES : FAILURES + GO_ON, :GO_ON] = -0.5 * np.eye(GO_ON)
    is_large = np.append(np.isinf(TABLE["size"]) & (TABLE["origin"] != KEPT), False)
    logits[-1, is_large], logits[IS_FIRST, is_large], logits[DIMENSION, is_large] = 0.5, -4.0, 1.0
    return Policy(first, np.zeros((hidden, DECISIONS)), untrained_tuning())


def check_shapes(policy: Policy) -> None:
    """Compiled code does not check indices, so it would read past an array that is too small."""
    hidden = len(policy.second)
    needed = [(OBSERVATIONS + 1, hidden + DECISIONS), (hidden, DECISIONS), (len(RANGES),)]
    if (shapes := [np.shape(array) for array in policy]) != needed:
        raise InputError(
            f"The policy's arrays have the shapes {shapes}, and this version of auto needs "
            f"{needed}. Train the policy again."
        )


@cache
def shipped_policy() -> Policy:
    with np.load(SHIPPED, allow_pickle=False) as arrays:
        return Policy(*(arrays[name].astype(np.float64) for name in Policy._fields))


@routine
def decide(policy: Policy, seen: Floats, is_allowed: Floats, units: Floats, luck: float) -> int:
    """Draw an allowed decision, given a uniform number. `units` is scratch for the first layer."""
    hidden = len(policy.second)
    copy(policy.first[len(seen)], units)
    for i in range(len(seen)):
        if seen[i] != 0.0:
            add_multiple(seen[i], policy.first[i], units)
    logits, highest, total = units[hidden:], -math.inf, 0.0
    for unit in range(hidden):
        if units[unit] > 0.0:
            add_multiple(units[unit], policy.second[unit], logits)
    for k in range(DECISIONS):
        highest = max(highest, logits[k]) if is_allowed[k] else highest
    for k in range(DECISIONS):
        logits[k] = math.exp(logits[k] - highest) if is_allowed[k] else 0.0
        total += logits[k]
    left, decision = luck * total, 0
    for k in range(DECISIONS):
        if logits[k] > 0.0 and left >= 0.0:
            left, decision = left - logits[k], k
    return decision
