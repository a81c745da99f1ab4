"""The Numba decorators of the compiled engine.

None of them turns on fast-math: results must not depend on what a processor lets LLVM reorder.
"""

from collections.abc import Callable
from contextlib import suppress
from types import FunctionType
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache

from bbselect.code_versions import code_version
from bbselect.fingerprints import fingerprint

F = TypeVar("F", bound=Callable[..., Any])

_COMMON: dict[str, Any] = {"error_model": "numpy", "nogil": True}
_ALLOCATING: dict[str, Any] = _COMMON | {"_nrt": True}
_LEAN: dict[str, Any] = _COMMON | {"_nrt": False}
_INTERNAL: dict[str, Any] = _LEAN | {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_NO_FINGERPRINT = (TypeError, ValueError, RecursionError)


def kernel(function: F) -> F:
    """Compile a function that Python can call. It is cached on disk, and may allocate arrays."""
    return _cached(_jit(function, **_ALLOCATING))


def lean_kernel(function: F) -> F:
    """Compile a kernel that allocates nothing, and so needs no reference counting."""
    return _cached(_jit(function, **_LEAN))


def with_python(function: F) -> F:
    """Compile a kernel that calls back into Python, and so keeps the interpreter's lock."""
    return _cached(_jit(function, **_ALLOCATING | {"nogil": False}))


def routine(function: F) -> F:
    """Compile a helper of kernels. It cannot allocate, return an array or be called from Python."""
    return cast(F, _jit(function, **_INTERNAL))


def inline(function: F) -> F:
    """Compile a routine that is always inlined into its caller."""
    return cast(F, _jit(function, **_INTERNAL, forceinline=True))


def spliced(function: F) -> F:
    """A routine whose source is copied into its one caller.

    Numba optimizes a function again with each of its callers, so a deep chain compiles slowly.
    """
    return cast(F, _jit(function, **_INTERNAL, inline="always"))


def _jit(function: Any, **options: Any) -> Any:
    if function.__closure__ or function.__defaults__:
        # Numba names cache files and symbols after the function, so closures need distinct names.
        with suppress(*_NO_FINGERPRINT):
            function.__qualname__ += f"_{fingerprint(_identity(function, str))}"
    return numba.njit(**options)(function)


def _identity(value: Any, describe_module: Callable[[str], str]) -> Any:
    """Return what identifies a function: where it is defined, and the values that it captured."""
    value = getattr(value, "py_func", value)
    if isinstance(value, tuple):
        return [type(value).__name__, *(_identity(part, describe_module) for part in value)]
    if not isinstance(value, FunctionType):
        return [type(value).__name__, value]
    try:
        captured = tuple(cell.cell_contents for cell in value.__closure__ or ())
    except ValueError:
        raise TypeError("A captured name has no value yet.") from None
    place = (
        describe_module(str(value.__module__)),
        value.__qualname__,
        value.__code__.co_firstlineno,
    )
    return [place, _identity((captured, value.__defaults__), describe_module)]


def _name_of_ours(module: str) -> str:
    if not module.startswith("bbselect."):
        raise TypeError("Only our own code has a version by which to tell a stale entry.")
    return module


class _ContentAwareCache(FunctionCache):
    """A disk cache that is keyed by a kernel's code and by all modules that it imports.

    Numba's own cache watches only the kernel's file, and would keep stale copies of what it calls.
    """

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        # The signature is stored as text, because a pickled type fails to load once it is renamed.
        version = fingerprint(_identity(self._py_func, code_version))
        return str(sig), codegen.magic_tuple(), version


def _cached(dispatcher: Any) -> Any:
    if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
        return dispatcher
    # A kernel is compiled anew in each process if it captures something that has no fingerprint,
    # or if Numba finds no folder that it can write to (RuntimeError).
    with suppress(*_NO_FINGERPRINT, RuntimeError):
        fingerprint(_identity(dispatcher.py_func, _name_of_ours))
        dispatcher._cache = _ContentAwareCache(dispatcher.py_func)
    return dispatcher
