"""Tell apart machines on which the compiled engine gives different numbers."""

import math

import numpy as np

from bbselect.fingerprints import fingerprint
from bbselect.jit.decorators import lean_kernel
from bbselect.jit.lanes import broadcast, fma
from bbselect.jit.memory import cells, stack_block

_PROBES = 50_000  # two variants of a function differ in the last bit of about one value in 1,000


def arithmetic_fingerprint() -> str:
    """Return a fingerprint of how this machine rounds.

    It depends on whether the processor has fused multiply-add, and on which variants of the C
    library's functions glibc chooses for that processor.
    """
    inputs = [k / 997 for k in range(1, _PROBES)]
    functions = math.exp, math.log, math.log10, math.sin, math.cos, lambda x: math.pow(10, x)
    values = np.array([list(map(function, inputs)) for function in functions])
    return fingerprint(values, _square_less_one(1 + 2**-30))


@lean_kernel
def _square_less_one(x: float) -> float:
    block = stack_block(1)
    block[0] = fma(broadcast(x), x, -1.0)
    return cells(block)[0]
