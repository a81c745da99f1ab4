"""Eigenvalues and eigenvectors of small symmetric matrices, without allocating.

At these sizes a call to LAPACK costs several times the arithmetic. The method is the symmetric QR
algorithm: Golub and Van Loan, "Matrix Computations", section 8.3.
"""

import math
from typing import NamedTuple

import numpy as np

from bbselect.arrays import Floats, Ints
from bbselect.jit.decorators import inline, routine
from bbselect.optimizers.ranking import argsort_into

_EPSILON = float(np.finfo(np.float64).eps)
_NEGLIGIBLE = 1e-60  # relative to the largest entry; products of larger ones do not underflow
_MOST_STEPS = 30  # for one eigenvalue, which takes about two


class Workspace(NamedTuple):
    """The scratch arrays of `decompose`."""

    matrix: Floats  # (d, d) on its way to tridiagonal form
    basis: Floats  # (d, d) the orthogonal transformation so far, by rows
    diagonal: Floats  # (d,)
    coupling: Floats  # (d,) entry i stands between diagonal entries i and i + 1
    order: Ints  # (d,)


def workspace(d: int) -> Workspace:
    return Workspace(
        np.zeros((d, d)), np.zeros((d, d)), np.zeros(d), np.zeros(d), np.zeros(d, np.int64)
    )


@inline
def decompose(matrix: Floats, values: Floats, vectors: Floats, work: Workspace) -> None:
    """Decompose a finite symmetric `matrix`, (d, d), of which only the lower triangle is read.

    `values`, (d,), ascend, and row k of `vectors`, (d, d), is the unit eigenvector of `values[k]`.
    For d = 2 the vectors have the signs that LAPACK gives those of a positive definite matrix.
    For other d their first entries are not negative.
    """
    if len(values) == 2:
        _decompose_2x2(matrix, values, vectors)
    else:
        _decompose_by_qr(matrix, values, vectors, work)


@inline
def decompose_like_lapack(matrix: Floats, values: Floats, vectors: Floats, work: Workspace) -> None:
    """Do as `decompose`, but choose the signs of the vectors by LAPACK's rule in any dimension.

    The signs matter to a sampler that is not symmetric around 0. LAPACK's `dsyevr` makes the matrix
    tridiagonal from its first row on, and gives each eigenvector of that form a positive entry
    where it estimates the largest one to be. Here the largest one itself is positive.
    """
    if len(values) == 2:
        _decompose_2x2(matrix, values, vectors)
    else:
        _decompose_from_first_row(matrix, values, vectors, work)


@inline
def _decompose_2x2(matrix: Floats, values: Floats, vectors: Floats) -> None:
    scale = _scale(matrix)
    a, b, c = matrix[0, 0] / scale, matrix[1, 0] / scale, matrix[1, 1] / scale
    centre, gap = 0.5 * (a + c), 0.5 * (a - c)
    radius = math.sqrt(gap * gap + b * b)
    # The eigenvalue nearer to 0 comes from the determinant, as a difference would cancel.
    outer = centre + math.copysign(radius, centre)
    inner = (a * c - b * b) / outer if outer != 0.0 else 0.0
    values[0], values[1] = scale * min(inner, outer), scale * max(inner, outer)
    if radius < _NEGLIGIBLE:
        x, y = 0.0, 1.0
    else:
        x, y = (-gap - radius, -b) if gap >= 0.0 else (b, radius - gap)
    length = math.sqrt(x * x + y * y)
    x, y = x / length, y / length
    vectors[0, 0], vectors[0, 1] = -y, x
    vectors[1, 0], vectors[1, 1] = x, y


@inline
def _scale(matrix: Floats) -> float:
    """Return a divisor for the matrix, so that squares neither overflow nor underflow."""
    largest = 1e-300
    for i in range(len(matrix)):
        for j in range(i + 1):
            largest = max(largest, abs(matrix[i, j]))
    return largest


@routine
def _decompose_by_qr(matrix: Floats, values: Floats, vectors: Floats, work: Workspace) -> None:
    d = len(values)
    scale = _scale(matrix)
    for i in range(d):
        for j in range(i + 1):
            work.matrix[i, j] = work.matrix[j, i] = matrix[i, j] / scale
            work.basis[i, j] = work.basis[j, i] = 1.0 if i == j else 0.0
    _tridiagonalise(work, d)
    _diagonalise(work, d)
    argsort_into(work.diagonal, d, work.order)
    for k in range(d):
        source = work.order[k]
        values[k] = scale * work.diagonal[source]
        sign = math.copysign(1.0, work.basis[source, 0])
        for i in range(d):
            vectors[k, i] = sign * work.basis[source, i]


@routine
def _decompose_from_first_row(
    matrix: Floats, values: Floats, vectors: Floats, work: Workspace
) -> None:
    d, last = len(values), len(values) - 1
    scale = _scale(matrix)
    for i in range(d):
        for j in range(i + 1):
            entry = matrix[i, j] / scale
            work.matrix[last - i, last - j] = work.matrix[last - j, last - i] = entry
            work.basis[i, j] = work.basis[j, i] = 1.0 if i == j else 0.0
    _tridiagonalise(work, d)
    reflections = work.matrix
    for i in range(d):
        for j in range(d):
            reflections[i, last - j] = work.basis[i, j]
            work.basis[i, j] = 1.0 if i == j else 0.0
    _diagonalise(work, d)
    argsort_into(work.diagonal, d, work.order)
    for k in range(d):
        source, largest = work.order[k], 0.0
        values[k] = scale * work.diagonal[source]
        for i in range(d):
            largest = (
                work.basis[source, i] if abs(work.basis[source, i]) > abs(largest) else largest
            )
        sign = math.copysign(1.0, largest)
        for j in range(d):
            total = 0.0
            for i in range(d):
                total += work.basis[source, i] * reflections[i, j]
            vectors[k, j] = sign * total


@inline
def _tridiagonalise(work: Workspace, d: int) -> None:
    """Clear each row left of its subdiagonal entry by a reflection I - β u uᵀ, last row first."""
    a, basis, w = work.matrix, work.basis, work.diagonal  # w borrows entries not yet written
    for n in range(d - 1, 0, -1):
        u = a[n]
        excess = 0.0
        for i in range(n - 1):
            excess += u[i] * u[i]
        work.diagonal[n] = u[n]
        work.coupling[n - 1] = u[n - 1]
        if excess < _NEGLIGIBLE**2:
            continue
        length = math.copysign(math.sqrt(excess + u[n - 1] * u[n - 1]), u[n - 1])
        work.coupling[n - 1] = -length
        u[n - 1] += length
        beta = 1.0 / (length * u[n - 1])

        along_u = 0.0
        for i in range(n):
            total = 0.0
            for j in range(n):
                total += a[i, j] * u[j]
            w[i] = beta * total
            along_u += w[i] * u[i]
        for i in range(n):
            w[i] -= 0.5 * beta * along_u * u[i]
        for i in range(n):
            for j in range(n):
                a[i, j] -= u[i] * w[j] + w[i] * u[j]
        for j in range(d):
            total = 0.0
            for i in range(n):
                total += u[i] * basis[i, j]
            for i in range(n):
                basis[i, j] -= beta * total * u[i]
    work.diagonal[0] = a[0, 0]


@inline
def _diagonalise(work: Workspace, d: int) -> None:
    """Split one eigenvalue after another off the end of the tridiagonal matrix."""
    for last in range(d - 1, 0, -1):
        for _ in range(_MOST_STEPS):
            first = last
            while first > 0 and _is_coupled(work, first - 1):
                first -= 1
            if first == last:
                break
            _qr_step(work, d, first, last)


@inline
def _is_coupled(work: Workspace, i: int) -> bool:
    neighbours = abs(work.diagonal[i]) + abs(work.diagonal[i + 1])
    return abs(work.coupling[i]) > _EPSILON * neighbours + _NEGLIGIBLE


@inline
def _qr_step(work: Workspace, d: int, first: int, last: int) -> None:
    """Do one QR step with Wilkinson's shift on the block `first..last`, by Givens rotations."""
    diagonal, coupling, basis = work.diagonal, work.coupling, work.basis
    gap, corner = 0.5 * (diagonal[last - 1] - diagonal[last]), coupling[last - 1] ** 2
    shift = diagonal[last] - corner / (gap + math.copysign(math.sqrt(gap * gap + corner), gap))

    cos, sin = 1.0, 0.0
    pivot = diagonal[first] - shift  # what the rotations so far have left on the diagonal
    gamma = pivot  # the diagonal entry in progress, less the shift
    for k in range(first, last):
        below, shifted = coupling[k], diagonal[k + 1] - shift
        beside = cos * below
        length = math.sqrt(pivot * pivot + below * below)
        if k > first:
            coupling[k - 1] = sin * length
        cos, sin = pivot / length, below / length
        pivot = cos * shifted - sin * beside
        next_gamma = cos * pivot
        diagonal[k] = gamma - next_gamma + diagonal[k + 1]
        gamma = next_gamma
        for i in range(d):
            upper, lower = basis[k, i], basis[k + 1, i]
            basis[k, i] = cos * upper + sin * lower
            basis[k + 1, i] = cos * lower - sin * upper
    coupling[last - 1] = sin * pivot
    diagonal[last] = gamma + shift
