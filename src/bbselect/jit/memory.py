"""Gives kernels bare pointers to scratch space on the stack and to tables of constants.

Passing an array takes seven machine words, and each index is tested for its sign. A pointer takes
one word and is not checked.
"""

from typing import Any, TypeAlias

from llvmlite import ir
from numba import types

from bbselect.jit.lanes import LANES, WIDTH, intrinsic, reinterpret

Block: TypeAlias = Any  # block[i] is a Lanes, usually coordinate i of every point
Table: TypeAlias = Any  # table[i] is a float

_BLOCK = types.CPointer(LANES)
_TABLE = types.CPointer(types.float64)


@intrinsic(prefer_literal=True)
def stack_block(_: Any, rows: Any) -> Any:
    """Reserve a constant number of uninitialised rows, which last until the caller returns."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        with builder.goto_entry_block():
            return builder.alloca(context.get_value_type(LANES), rows.literal_value)

    return _BLOCK(rows), generate


@intrinsic
def cells(_: Any, block: Any) -> Any:
    """View a block as single numbers. A lane of a row is at `row * WIDTH + lane`."""
    return _TABLE(_BLOCK), reinterpret


@intrinsic
def as_table(_: Any, array: Any) -> Any:
    """Return a pointer to a contiguous array's numbers. The array must outlive the pointer."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return context.make_array(array)(context, builder, values[0]).data

    return (_TABLE(array), generate) if array.is_c_contig else None


@intrinsic
def after(_: Any, table: Any, count: Any) -> Any:
    """Return the table without its first `count` numbers."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.gep(values[0], [values[1]])

    return _TABLE(_TABLE, types.intp), generate


@intrinsic
def gather(_: Any, table: Any, stride: Any, count: Any) -> Any:
    """Load every `stride`-th number into lanes. Lanes beyond `count` repeat the last number."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        start, step, size = values
        last = builder.sub(size, size.type(1))
        lanes = context.get_value_type(LANES)(ir.Undefined)
        for lane in map(size.type, range(WIDTH)):
            row = builder.select(builder.icmp_signed("<", lane, last), lane, last)
            number = builder.load(builder.gep(start, [builder.mul(row, step)]))
            lanes = builder.insert_element(lanes, number, lane)
        return lanes

    return LANES(_TABLE, types.intp, types.intp), generate
