"""Simpler policies to compare a learned one with. They keep its tuning of the searches."""

from collections.abc import Sequence

import numpy as np

from bbselect.optimizers.auto.episodes import TABLE
from bbselect.optimizers.auto.observation import (
    CURRENT_KIND,
    IS_FIRST,
    LOOKS_FINISHED,
    OBSERVATIONS,
)
from bbselect.optimizers.auto.policy import DECISIONS, GO_ON, Policy

_DECISIVE = 1000.0  # a lead in logits that leaves the other decisions no chance


def fixed_schedule(policy: Policy, kinds: Sequence[int]) -> Policy:
    """Take these distinct kinds of episode in turn, each until it ends or looks finished.

    If the next kind lacks its start, or would only repeat itself, another of them takes its turn.
    """
    logits = np.zeros((OBSERVATIONS + 1, DECISIONS))
    logits[-1, list(kinds)] = logits[IS_FIRST, kinds[0]] = _DECISIVE
    for kind, following in zip(kinds, np.roll(kinds, -1), strict=True):
        logits[CURRENT_KIND + kind, [following, GO_ON]] = _DECISIVE, 3 * _DECISIVE
    logits[LOOKS_FINISHED, GO_ON] = -4 * _DECISIVE
    return policy._replace(first=logits, second=np.zeros((0, DECISIONS)))


def without_search(policy: Policy, search: int) -> Policy:
    """Decide as the policy does, but never start an episode of this search."""
    first = policy.first.copy()
    first[-1, len(policy.second) + np.flatnonzero(TABLE["search"] == search)] = -_DECISIVE
    return policy._replace(first=first)
