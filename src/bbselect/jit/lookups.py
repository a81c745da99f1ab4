"""Speed up passing a kernel by address."""

from typing import Any

from numba.extending import is_jitted


def with_fast_lookup(kernel: Any) -> Any:
    """Let a kernel remember where its compiled code is, and return the kernel.

    Each time that a kernel is passed by address, Numba finds its code by hashing the signature.
    For an optimizer's state, that takes as long as a thousand evaluations. A caller always passes
    the same signature object, so its identity is enough.
    """
    if not is_jitted(kernel) or "get_compile_result" in vars(kernel):
        return kernel
    look_up = kernel.get_compile_result
    found: dict[int, tuple[Any, Any]] = {}  # holding the signature keeps its id from being reused

    def get_compile_result(signature: Any) -> Any:
        if id(signature) not in found:
            found[id(signature)] = signature, look_up(signature)
        return found[id(signature)][1]

    kernel.get_compile_result = get_compile_result  # type: ignore[method-assign, assignment]
    return kernel
