"""The crossover, which turns each mutant into a trial, in place.

For the eigenvector crossover, modDE multiplies by the matrix of eigenvectors where the paper (Guo
and Yang, 2015) has its transpose. So the basis depends on the signs of the eigenvectors, and ours
are those of LAPACK in 2d only.
"""

from typing import NamedTuple

import numpy as np

from bbselect.arrays import Floats
from bbselect.jit.decorators import inline, routine
from bbselect.jit.memory import after, as_table
from bbselect.jit.rows import add_rows, padded
from bbselect.jit.streams import Streams, integer, uniform
from bbselect.optimizers.cma.eigen import Workspace, decompose, workspace
from bbselect.optimizers.de.modules.choices import BINOMIAL


class Rotation(NamedTuple):
    """The scratch arrays of the eigenvector crossover."""

    parents: Floats  # (n, d) in the rotated basis
    centred: Floats  # (n, d), padded: the parents less their mean
    scatter: Floats  # (d, d)
    values: Floats  # (d,) its eigenvalues
    vectors: Floats  # (d, d) its eigenvectors, by rows
    forward: Floats  # (d, d), padded: the same
    backward: Floats  # (d, d), padded: the transpose
    row: Floats  # (d,), padded: holds a sum, and is 0 in between
    work: Workspace


def new_rotation(size: int, d: int) -> Rotation:
    return Rotation(
        parents=np.empty((size, d)),
        centred=padded(size, d),
        scatter=np.empty((d, d)),
        values=np.empty(d),
        vectors=np.empty((d, d)),
        forward=padded(d, d),
        backward=padded(d, d),
        row=padded(1, d)[0],
        work=workspace(d),
    )


NO_ROTATION = new_rotation(0, 0)  # stands in where the module is off


@routine
def cross(
    kind: int, streams: Streams, run: int, rates: Floats, parents: Floats, mutants: Floats
) -> None:
    """Cross the first `len(rates)` mutants with their parents."""
    dimension = parents.shape[1]
    for i in range(len(rates)):
        rate, always_crossed = rates[i], integer(streams, run, dimension)
        if kind == BINOMIAL:
            for j in range(dimension):
                crossed = (uniform(streams, run) <= rate) | (j == always_crossed)
                # The products avoid a branch that the processor cannot predict.
                mutants[i, j] = crossed * mutants[i, j] + (1 - crossed) * parents[i, j]
        else:
            length = 1
            while uniform(streams, run) <= rate and length < dimension:
                length += 1
            for position in range(always_crossed + length, always_crossed + dimension):
                j = position - dimension if position >= dimension else position
                mutants[i, j] = parents[i, j]


@routine
def rotate(rotation: Rotation, size: int, parents: Floats, mutants: Floats) -> None:
    """Find the basis, and express the mutants and a copy of the parents in it."""
    _find_basis(rotation, size, parents)
    _multiply(parents, size, rotation.forward, rotation.row, rotation.parents)
    _multiply(mutants, size, rotation.forward, rotation.row, mutants)


@inline
def rotate_back(rotation: Rotation, size: int, trials: Floats) -> None:
    _multiply(trials, size, rotation.backward, rotation.row, trials)


@routine
def _multiply(points: Floats, size: int, matrix: Floats, row: Floats, products: Floats) -> None:
    """Multiply the first points by a padded matrix. `products` may be `points` itself."""
    d = points.shape[1]
    for i in range(size):
        add_rows(1.0, as_table(points[i]), 1, matrix, 0, d, row)
        for j in range(d):
            products[i, j], row[j] = row[j], 0.0


@inline
def _find_basis(rotation: Rotation, size: int, parents: Floats) -> None:
    """Find the eigenvectors of the scatter matrix, which are those of the covariance matrix."""
    d, centred, row = parents.shape[1], rotation.centred[:size], rotation.row
    for j in range(d):
        total = 0.0
        for i in range(size):
            total += parents[i, j]
        for i in range(size):
            centred[i, j] = parents[i, j] - total / size
    for j in range(d):
        add_rows(1.0, after(as_table(centred), j), centred.shape[1], centred, 0, d, row)
        for k in range(d):
            rotation.scatter[j, k], row[k] = row[k], 0.0
    decompose(rotation.scatter, rotation.values, rotation.vectors, rotation.work)
    for j in range(d):
        for k in range(d):
            rotation.forward[j, k] = rotation.backward[k, j] = rotation.vectors[j, k]
