"""The cache of compiled kernels, through fresh processes."""

import os
import sys

from tests.commands import output_of

# Its functions pass for ours, since only those are cached.
FACTORY = """
import sys
__name__ = "bbselect.arrays"
from bbselect.jit.decorators import kernel, routine

def make(step):
    @routine
    def inner(x):
        return x + step

    def outer(x):
        return inner(x)

    return kernel(outer)

kernels = [make(float(step)) for step in sys.argv[1:]]
print([it(1.0) for it in kernels], [len(it.stats.cache_hits) for it in kernels])
"""


def test_kernels_from_one_factory_keep_their_own_values(tmp_path):
    (tmp_path / "factory.py").write_text(FACTORY)

    def results(*steps):
        return output_of(sys.executable, "factory.py", *steps, cwd=tmp_path).strip()

    assert results("1") == "[2.0] [0]"
    assert results("5") == "[6.0] [0]"
    assert results("1", "5", "7") == "[2.0, 6.0, 8.0] [1, 1, 0]"


def test_kernels_run_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "factory.py").write_text(FACTORY)
    (tmp_path / "__pycache__").touch()
    nowhere = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], os.devnull)
    for _ in range(2):
        printed = output_of(sys.executable, "factory.py", "2", cwd=tmp_path, **nowhere)
        assert printed.strip() == "[3.0] [0]"
