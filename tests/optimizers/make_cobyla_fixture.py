"""Record runs of nevergrad's RCobyla on the last SciPy that has Powell's own COBYLA.

Install SciPy 1.15.3, and run it through pytest, which finds the test helpers:

    pytest -o python_functions=record tests/optimizers/make_cobyla_fixture.py
"""

from pathlib import Path

import numpy as np
import scipy

from tests.optimizers import nevergrad_replay as functions
from tests.optimizers.restarts_replay import kinked, rosenbrock, visited_with_restarts

FIXTURE = Path(__file__).parent / "fixtures" / "cobyla.npz"
SEED = 1

# name: (function, dimension, budget)
RUNS = {
    "valley": (rosenbrock, 3, 300),
    "restarts": (functions.rastrigin, 2, 800),
    "kinks": (kinked, 5, 1200),
    "bounces": (functions.slope, 2, 400),
    "ties": (functions.terraces, 3, 300),
    "flat": (functions.flat, 2, 200),
    "undefined": (functions.mostly_undefined, 2, 400),
    "large": (functions.rastrigin, 40, 70),
}


def record():
    assert scipy.__version__.startswith("1.15.")
    arrays = {}
    for name, (function, dimension, budget) in RUNS.items():
        points, _ = visited_with_restarts("RCobyla", function, dimension, budget, SEED)
        arrays[f"{name}_points"] = points
        arrays[f"{name}_values"] = [function(point) for point in points]
    FIXTURE.parent.mkdir(exist_ok=True)
    np.savez_compressed(FIXTURE, **arrays)
