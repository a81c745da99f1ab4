"""Numba types that hold one number for each of WIDTH points, in vector registers.

Code on `Lanes` reads like scalar code, but always compiles to vector code. Scalars are broadcast.
Lanes never mix, so a point's result does not depend on its neighbours. Every operation is exactly
rounded, so the width of the processor's vectors does not matter either. Only `fma` and `polynomial`
round differently on a processor without fused multiply-add. None of this can be called from Python.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

WIDTH = 16  # This fills two AVX-512 registers, so one can work while the other waits.

# Numba's own annotation counts the typing context among the caller's arguments.
intrinsic: Any = extending.intrinsic

Lanes: TypeAlias = Any  # WIDTH doubles; comparing them gives a mask, for `where`
Bits: TypeAlias = Any  # WIDTH unsigned 64-bit integers


class _Vector(types.Type):
    def __init__(self, element: types.Type) -> None:
        self.element = element
        super().__init__(f"{element}x{WIDTH}")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: _Vector) -> None:
        element = manager.lookup(vector.element).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, WIDTH))


LANES = _Vector(types.float64)
_BITS = _Vector(types.uint64)
_MASK = _Vector(types.boolean)


def _spread(context: Any, builder: Any, value: Any, given: Any, vector: _Vector) -> Any:
    """Return the value as a vector. A scalar is copied into every lane."""
    if given == vector:
        return value
    scalar = context.cast(builder, value, given, vector.element)
    blank = context.get_value_type(vector)(ir.Undefined)
    first = builder.insert_element(blank, scalar, cgutils.int32_t(0))
    return builder.shuffle_vector(first, blank, ir.VectorType(cgutils.int32_t, WIDTH)(None))


def _lanewise(emit: Callable[..., Any], vector: _Vector = LANES) -> Callable[..., Any]:
    """Return a code generator that broadcasts its arguments and passes them to `emit`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(values, signature.args, strict=True)
        return emit(builder, *(_spread(context, builder, *pair, vector) for pair in pairs))

    return generate


def _llvm(name: str) -> Callable[..., Any]:
    def emit(builder: Any, *values: Any) -> Any:
        shape = ir.FunctionType(values[0].type, [value.type for value in values])
        function = cgutils.get_or_insert_function(builder.module, shape, f"llvm.{name}.v{WIDTH}f64")
        return builder.call(function, values)

    return emit


def _define_operator(symbol: Any, vector: _Vector, result: _Vector, emit: Any) -> None:
    def result_type(left: Any, right: Any) -> _Vector | None:
        fits = all(side == vector or isinstance(side, types.Number) for side in (left, right))
        return result if fits and vector in (left, right) else None

    type_callable(symbol)(lambda _: result_type)
    for sides in (_Vector, _Vector), (_Vector, types.Number), (types.Number, _Vector):
        lower_builtin(symbol, *sides)(_lanewise(emit, vector))


def _define_operators() -> None:
    build = ir.IRBuilder
    arithmetic = {"add": build.fadd, "sub": build.fsub, "mul": build.fmul, "truediv": build.fdiv}
    for name, emit in arithmetic.items():
        for spelling in name, f"i{name}":
            _define_operator(getattr(operator, spelling), LANES, LANES, emit)
    for symbol, sign in (operator.lt, "<"), (operator.gt, ">"):
        _define_operator(symbol, LANES, _MASK, lambda b, x, y, s=sign: b.fcmp_ordered(s, x, y))
    bitwise = {"and_": build.and_, "or_": build.or_, "lshift": build.shl, "rshift": build.lshr}
    for name, emit in bitwise.items():
        _define_operator(getattr(operator, name), _BITS, _BITS, emit)


_define_operators()


def _unary(emit: Callable[..., Any]) -> Any:
    return intrinsic(lambda _, x: (LANES(x), _lanewise(emit)))


def _choice(sign: str) -> Any:
    def emit(builder: Any, x: Any, y: Any) -> Any:
        return builder.select(builder.fcmp_ordered(sign, x, y), x, y)

    return intrinsic(lambda _, x, y: (LANES(x, y), _lanewise(emit)))


broadcast = _unary(lambda _, x: x)
absolute = _unary(_llvm("fabs"))
sqrt = _unary(_llvm("sqrt"))
floor = _unary(_llvm("floor"))
trunc = _unary(_llvm("trunc"))
rint = _unary(_llvm("rint"))
# Both give their second argument when either is NaN.
minimum = _choice("<")
maximum = _choice(">")
# `llvm.fma` would call the C library for each lane on a processor without the instruction.
_multiply_add = _llvm("fmuladd")


@intrinsic
def fma(_: Any, x: Any, y: Any, z: Any) -> Any:
    """Return x * y + z, rounded once with fused multiply-add and twice without."""
    return LANES(x, y, z), _lanewise(_multiply_add)


@intrinsic
def where(_: Any, mask: Any, chosen: Any, otherwise: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(values[1:], signature.args[1:], strict=True)
        return builder.select(values[0], *(_spread(context, builder, *p, LANES) for p in pairs))

    return LANES(_MASK, chosen, otherwise), generate


@intrinsic
def polynomial(_: Any, x: Any, coefficients: Any) -> Any:
    """Evaluate a polynomial, given a tuple of coefficients with the constant first.

    It uses Estrin's scheme, because chains of dependent steps are what limits the kernels' speed.
    """

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        power, scalars = values[0], cgutils.unpack_tuple(builder, values[1])
        terms = [_spread(context, builder, scalar, types.float64, LANES) for scalar in scalars]
        while len(terms) > 1:
            pairs = zip(terms[::2], terms[1::2], strict=False)
            unpaired = terms[-1:] if len(terms) % 2 else []
            terms = [_multiply_add(builder, high, power, low) for low, high in pairs] + unpaired
            power = builder.fmul(power, power)
        return terms[0]

    return LANES(LANES, coefficients), generate


def reinterpret(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Generate the code of a cast that keeps the bits."""
    return builder.bitcast(values[0], context.get_value_type(signature.return_type))


as_bits = intrinsic(lambda _, x: (_BITS(LANES), reinterpret))
from_bits = intrinsic(lambda _, bits: (LANES(_BITS), reinterpret))
