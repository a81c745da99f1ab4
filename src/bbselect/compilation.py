"""The Numba decorators of the compiled engine.

None of them turns on fast-math: results must not depend on what a processor lets LLVM reorder.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache

from bbselect.fingerprints import code_version

F = TypeVar("F", bound=Callable[..., Any])

_COMMON: dict[str, Any] = {"error_model": "numpy", "nogil": True}
_ALLOCATING: dict[str, Any] = _COMMON | {"_nrt": True}
_LEAN: dict[str, Any] = _COMMON | {"_nrt": False}
_INTERNAL: dict[str, Any] = _LEAN | {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}


def kernel(function: F) -> F:
    """An entry point: callable from Python, cached on disk, free to allocate."""
    return _cached(numba.njit(**_ALLOCATING)(function))


def lean_kernel(function: F) -> F:
    """An entry point that allocates nothing, and so pays for no reference counting."""
    return _cached(numba.njit(**_LEAN)(function))


def routine(function: F) -> F:
    """A part of a kernel. It cannot allocate, return an array, or be called from Python."""
    return cast(F, numba.njit(**_INTERNAL)(function))


def inline(function: F) -> F:
    """A routine that is always merged into its caller."""
    return cast(F, numba.njit(**_INTERNAL, forceinline=True)(function))


def _source_modules(function: Any) -> list[str]:
    """Where a function comes from, and the functions that it encloses."""
    enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
    return [part.__module__ for part in (function, *enclosed)]


class _ImportAwareCache(FunctionCache):
    """Numba watches a kernel's own file only, and would keep stale copies of what it calls."""

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        versions = tuple(code_version(name) for name in _source_modules(self._py_func))
        # The signature as text, because unpickling the type of a since renamed tuple would fail.
        return str(sig), codegen.magic_tuple(), versions


def _cached(dispatcher: Any) -> Any:
    if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
        return dispatcher
    # Only our own code has a version to tell a stale entry by.
    if all(name.startswith("bbselect.") for name in _source_modules(dispatcher.py_func)):
        dispatcher._cache = _ImportAwareCache(dispatcher.py_func)
    return dispatcher
