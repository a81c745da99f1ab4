"""Seed the process-wide random generators for one run, and put them back afterwards."""

import ctypes
import random
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module

import numpy as np
from llvmlite.binding import create_target_data
from numba.cpython.randomimpl import rnd_state_t

_helperlib = import_module("numba._helperlib")  # Numba has no public way to save its generators
_NUMBA_STATE_BYTES = rnd_state_t.get_abi_size(create_target_data(""))
_in_use = threading.RLock()


@contextmanager
def seeded_generators(seed: int) -> Iterator[None]:
    """Seed NumPy's and Python's global generators, and the two that stand for them in Numba.

    Threads take turns, because they share NumPy's and Python's.
    """
    numba_states = _helperlib.rnd_get_np_state_ptr(), _helperlib.rnd_get_py_state_ptr()
    # With the same seed, Numba's generators would repeat the numbers of NumPy's.
    numba_seeds = np.random.SeedSequence(seed).generate_state(len(numba_states)).tolist()
    with _in_use, ExitStack() as restore:
        restore.callback(np.random.set_state, np.random.get_state(legacy=False))  # noqa: NPY002
        np.random.seed(seed)  # noqa: NPY002
        restore.callback(random.setstate, random.getstate())
        random.seed(seed)
        for address, numba_seed in zip(numba_states, numba_seeds, strict=True):
            # The state is copied as bytes, because Numba's getter omits the cached normal number.
            state = ctypes.string_at(address, _NUMBA_STATE_BYTES)
            restore.callback(ctypes.memmove, address, state, len(state))
            _helperlib.rnd_seed(address, numba_seed)
        yield
