"""The examples in docstrings run with the usual imports."""

import os

import pytest

# Before NumPy is imported: tests run in several processes, and threads would only compete.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(autouse=True, scope="session")
def _usual_imports(doctest_namespace):
    import numpy as np
    import pandas as pd

    import bbselect as bb

    doctest_namespace.update(bb=bb, np=np, pd=pd)
