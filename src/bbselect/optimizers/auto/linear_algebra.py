"""Small dense linear algebra that allocates nothing.

Inner loops add a multiple of one row to another, which vectorises without reordering any sum.
"""

import math

from bbselect.arrays import Floats
from bbselect.jit.decorators import inline, routine
from bbselect.jit.memory import after, as_table
from bbselect.jit.rows import add_rows, dot


@inline
def add_multiple(factor: float, source: Floats, target: Floats) -> None:
    for j in range(len(source)):
        target[j] += factor * source[j]


@inline
def total_of(numbers: Floats) -> float:
    total = 0.0
    for number in numbers:
        total += number
    return total


@inline
def fill(target: Floats, value: float) -> None:
    for j in range(len(target)):
        target[j] = value


@routine
def factorise(U: Floats, n: int, end: int) -> bool:
    """Replace the upper triangle of a padded matrix A, (n, n), by U with A = UᵀU.

    Columns from n to `end` are right-hand sides b, and become U⁻ᵀb. Returns False, and leaves the
    matrix spoilt, if A is not positive definite.
    """
    for i in range(n):
        add_rows(-1.0, after(as_table(U), i), U.shape[1], U[:i], i, end, U[i])
        if not 0.0 < U[i, i] < math.inf:
            return False
        row, per_pivot = U[i][i:end], 1.0 / math.sqrt(U[i, i])
        for j in range(len(row)):
            row[j] *= per_pivot
        fill(U[i][end:], 0.0)
    return True


@routine
def solve_transposed(U: Floats, x: Floats) -> None:
    """x ← U⁻ᵀ x."""
    n = len(x)
    for i in range(n):
        x[i] /= U[i, i]
        add_multiple(-x[i], U[i][i + 1 : n], x[i + 1 :])


@routine
def solve(U: Floats, x: Floats) -> None:
    """x ← U⁻¹ x."""
    n = len(x)
    for i in range(n - 1, -1, -1):
        x[i] = (x[i] - dot(U[i][i + 1 : n], x[i + 1 :])) / U[i, i]


@routine
def multiply_transposed(U: Floats, z: Floats, y: Floats) -> None:
    """y ← Uᵀ z, where y and U are padded, and U is 0 below its diagonal."""
    fill(y, 0.0)
    add_rows(1.0, as_table(z), 1, U[: len(z)], 0, len(z), y)


@routine
def norm(x: Floats) -> float:
    """The Euclidean length, also of a vector whose squares would overflow or vanish."""
    largest = total = 0.0
    for entry in x:
        largest = max(largest, abs(entry))
    for entry in x:
        total += (entry / largest) ** 2
    return largest * math.sqrt(total) if largest else 0.0
