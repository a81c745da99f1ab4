"""Single BBOB functions that keep their own values, written as MA-BBOB problems."""

import numpy as np

from bbselect.fingerprints import fingerprint
from bbselect.problems.box import LOWER, UPPER
from bbselect.problems.many_affine import ManyAffine
from bbselect.problems.mixture import SCALE_FACTORS
from bbselect.problems.sampling import FUNCTIONS, INSTANCES

UNSCALED = "unscaled"  # the `kind` of these problems in a table

_DECADES = 10  # MA-BBOB stretches a component of weight 1 over this many powers of ten
_BBOB_REACH = 0.8  # BBOB's optima lie in this share of the box


def unscaled_bbob(dimension: int, count: int, seed: int) -> dict[str, ManyAffine]:
    """Make `count` instances of each BBOB function, each with its optimum at a random place."""
    problems = {}
    for number in range(count):
        for function, weights in enumerate(np.diag(SCALE_FACTORS / _DECADES), 1):
            name = f"u{function:02}-{number:04}"
            random = np.random.default_rng(int(fingerprint(seed, dimension, name), 16))
            instances = random.integers(1, INSTANCES, FUNCTIONS, endpoint=True)
            optimum = _BBOB_REACH * random.uniform(LOWER, UPPER, dimension)
            problems[name] = ManyAffine(weights, instances, optimum)
    return problems
