"""Calls compiled code by pointer, and lets compiled code call back into Python."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import count
from typing import Any

import numba
from numba import _dispatcher, types
from numba.core.errors import NumbaError
from numba.extending import is_jitted, lower_builtin, overload_method

from bbselect.arrays import Floats
from bbselect.errors import InputError
from bbselect.jit.decorators import kernel, with_python

POINTS, VALUES = numba.float64[:, ::1], numba.float64[::1]

_callbacks: dict[int, Callable[[Floats, Floats], None]] = {}
_errors: dict[int, BaseException] = {}
_handles = count()
_types: dict[tuple[type, bytes], Any] = {}


def type_of(value: Any) -> Any:
    """Return `numba.typeof(value)`, which is slow for a tuple of arrays, from a cache."""
    key = type(value), _dispatcher.compute_fingerprint(value)
    if key not in _types:
        _types[key] = numba.typeof(value)
    return _types[key]


def pointer(result: Any, *arguments: Any) -> Any:
    """Return the type of a kernel that is passed by address, and not compiled into its caller."""
    return types.FunctionType(result(*arguments))


def overload_of(function: Any, signature: Any) -> Any:
    """Return the compiled code for one signature. Calling it skips Numba's slow type checks."""
    return function.compile(signature) if is_jitted(function) else function


class _CallbackError(Exception):
    """Stands in for the error of a Python function on its way out of compiled code."""


@contextmanager
def calling_back(function: Callable[[Floats, Floats], None]) -> Iterator[int]:
    """Register a Python function of points and values, and yield its handle for `call_back`.

    An error of the function is raised again at the end, even if compiled code has caught it.
    """
    _callbacks[handle := next(_handles)] = function
    try:
        yield handle
    except Exception:
        if handle not in _errors:
            raise
    finally:
        del _callbacks[handle]
    if handle in _errors:
        raise _errors.pop(handle)


def _try_callback(handle: int, points: Floats, values: Floats) -> bool:
    try:
        _callbacks[handle](points, values)
    except BaseException as error:  # Numba's `try` cannot handle an error that Python has raised.
        _errors[handle] = error
        return False
    return True


@with_python
def call_back(handle: int, points: Floats, values: Floats) -> None:
    with numba.objmode(has_succeeded="boolean"):
        has_succeeded = _try_callback(handle, points, values)
    if not has_succeeded:
        raise _CallbackError


@lru_cache(maxsize=256)
def row_by_row(f: Any) -> Callable[[int, Floats, Floats], None]:
    """Return a kernel that applies a user's compiled function to each point of a batch."""

    def evaluate(_: int, points: Floats, values: Floats) -> None:
        for row in range(len(points)):
            values[row] = f(points[row])

    compiled: Any = kernel(evaluate)
    try:
        compiled.compile((numba.int64, POINTS, VALUES))
    except (NumbaError, TypeError) as error:
        raise InputError(
            f"Numba cannot compile {f.__name__} as a function from one array of floats to one "
            f"number: {error}"
        ) from None
    return compiled


_CALLS: dict[type, Callable[[int], Callable[..., Any]]] = {}


def callable_tuple(kind: type, by_axes: Callable[[int], Callable[..., Any]]) -> None:
    """Let compiled code call a named tuple with an array. `by_axes(ndim)` gives the function."""
    _CALLS[kind] = by_axes


@overload_method(types.NamedTuple, "__call__")
def _type_call(instance, array):  # type: ignore[no-untyped-def]  # Numba compares the signatures
    if instance.instance_class in _CALLS and isinstance(array, types.Array):
        return _CALLS[instance.instance_class](array.ndim)
    return None


@lower_builtin(types.NamedTuple, types.NamedTuple, types.Array)
def _lower_call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    instance, array = signature.args
    call = _CALLS[instance.instance_class](array.ndim)
    return context.compile_internal(builder, call, signature, arguments)
