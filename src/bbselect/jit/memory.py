"""Bare pointers for the kernels: scratch space on the stack, and tables of constants.

An array costs seven words at each call and a sign test at each index. A pointer costs one word
and checks nothing.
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
    """An uninitialised block of a constant number of rows. It lives until its maker returns."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        with builder.goto_entry_block():
            return builder.alloca(context.get_value_type(LANES), rows.literal_value)

    return _BLOCK(rows), generate


@intrinsic
def cells(_: Any, block: Any) -> Any:
    """The block as single numbers: a lane of a row is at `row * WIDTH + lane`."""
    return _TABLE(_BLOCK), reinterpret


@intrinsic
def as_table(_: Any, array: Any) -> Any:
    """The numbers of a contiguous array, which must outlive the table."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return context.make_array(array)(context, builder, values[0]).data

    return (_TABLE(array), generate) if array.is_c_contig else None


@intrinsic
def after(_: Any, table: Any, count: Any) -> Any:
    """The rest of a table, without its first `count` numbers."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.gep(values[0], [values[1]])

    return _TABLE(_TABLE, types.intp), generate


@intrinsic
def gather(_: Any, table: Any, stride: Any, count: Any) -> Any:
    """Lanes of every `stride`-th number. Those beyond the first `count` repeat the last."""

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
