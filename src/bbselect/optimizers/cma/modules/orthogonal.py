"""Orthogonal sampling: the Q of a QR decomposition, with the signs that LAPACK gives it."""

import math

from bbselect.arrays import Floats
from bbselect.jit.decorators import inline, routine
from bbselect.jit.rows import dot


@routine
def orthogonalise(block: Floats, lengths: Floats, taus: Floats) -> None:
    """Replace the samples (n, d), n ≥ d, by the rows of their Q, each times its sample's length.

    For n > d it is the columns that become orthogonal, so the rows get shorter, as in modcma.
    `lengths`, (n,), and `taus`, (d,), are scratch.
    """
    n, d = block.shape
    for k in range(n):
        lengths[k] = math.sqrt(dot(block[k], block[k]))
    for j in range(d):
        taus[j] = _make_reflector(block, j)
        _reflect_later_columns(block, j, taus[j])
    for j in range(d - 1, -1, -1):
        _reflect_later_columns(block, j, taus[j])
        for k in range(n):
            block[k, j] = -taus[j] * block[k, j] if k > j else 0.0
        block[j, j] = 1 - taus[j]
    for k in range(n):
        for j in range(d):
            block[k, j] *= lengths[k]


@inline
def _make_reflector(block: Floats, j: int) -> float:
    """Store v in column j from row j on, so that I - τ v vᵀ clears that column. Return τ."""
    head, below = block[j, j], 0.0
    block[j, j] = 1.0
    for k in range(j + 1, len(block)):
        below += block[k, j] ** 2
    if below == 0.0:
        return 0.0
    image = -math.copysign(math.sqrt(head * head + below), head)
    scale = 1 / (head - image)
    for k in range(j + 1, len(block)):
        block[k, j] *= scale
    return (image - head) / image


@inline
def _reflect_later_columns(block: Floats, j: int, tau: float) -> None:
    n, d = block.shape
    for column in range(j + 1, d):
        along_v = 0.0
        for k in range(j, n):
            along_v += block[k, j] * block[k, column]
        for k in range(j, n):
            block[k, column] -= tau * along_v * block[k, j]
