"""Products of a matrix's rows, and weighted sums of them that are kept in vector registers."""

from typing import Any

import numpy as np
from numba import types

from bbselect.arrays import Floats
from bbselect.jit.decorators import inline
from bbselect.jit.lanes import LANES, WIDTH, broadcast, fma, intrinsic
from bbselect.jit.memory import Table, after, as_table


def padded(rows: int, columns: int) -> Floats:
    """A matrix of zeros with the spare columns that `add_rows` reads and writes."""
    return np.zeros((rows, columns + WIDTH))


@intrinsic
def _load(_: Any, table: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointer = builder.bitcast(values[0], context.get_value_type(LANES).as_pointer())
        return builder.load(pointer, align=8)

    return LANES(table), generate


@intrinsic
def _store(_: Any, table: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.store(values[1], builder.bitcast(values[0], values[1].type.as_pointer()), align=8)
        return context.get_dummy_value()

    return types.void(table, LANES), generate


@inline
def add_rows(
    sign: float, factors: Table, stride: int, rows: Floats, start: int, end: int, target: Floats
) -> None:
    """target[start:end] += sign Σ factors[k stride] rows[k, start:end], and a few columns more."""
    count, width = rows.shape
    for first in range(start, end, WIDTH):
        block, even, odd = after(as_table(rows), first), broadcast(0.0), broadcast(0.0)
        for k in range(0, count - 1, 2):
            even = fma(factors[k * stride], _load(after(block, k * width)), even)
            odd = fma(factors[(k + 1) * stride], _load(after(block, (k + 1) * width)), odd)
        if count % 2:
            even = fma(
                factors[(count - 1) * stride], _load(after(block, (count - 1) * width)), even
            )
        place = after(as_table(target), first)
        _store(place, fma(sign, even + odd, _load(place)))


@inline
def write_gram(rows: Floats, n: int, end: int, target: Floats) -> None:
    """target[i, i:end] = Σ rows[k, i] rows[k, i:end] for i < n, and some entries around these.

    Three rows are summed at once, so that each load serves three products. Both matrices must be
    padded, and `target` needs two spare rows.
    """
    (count, width), stride = rows.shape, target.shape[1]
    for first in range(0, end, WIDTH):
        for i in range(0, min(n, first + WIDTH), 3):
            a = b = c = broadcast(0.0)
            for k in range(count):
                row = after(as_table(rows), k * width)
                block = _load(after(row, first))
                a, b, c = (
                    fma(row[i], block, a),
                    fma(row[i + 1], block, b),
                    fma(row[i + 2], block, c),
                )
            place = after(as_table(target), i * stride + first)
            _store(place, a)
            _store(after(place, stride), b)
            _store(after(place, 2 * stride), c)


@inline
def dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for j in range(len(a)):
        total += a[j] * b[j]
    return total
