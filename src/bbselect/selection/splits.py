"""Decide which problems may train a selector, and which test it.

The instances of one function are so alike that a selector can recognise them. So every split,
cross-validation and bootstrap keeps them together, as one group.
"""

import numpy as np
import pandas as pd

from bbselect.arrays import Bools, Floats, Ints
from bbselect.fingerprints import fingerprint
from bbselect.problems.table import WEIGHTS, is_from_suite

FOLDS = 4  # fold 0 is for testing, and fold 1 for validation


def bbob_function(problems: pd.DataFrame) -> Ints:
    """Return the number of the BBOB function that each problem is an instance of, or else 0."""
    # Imported problems and those of other suites have no weights, and at most a label.
    labels = problems.reindex(columns=["function"], fill_value=0)["function"].to_numpy(int)
    is_used = problems.reindex(columns=WEIGHTS).to_numpy() > 0
    return np.where(is_used.sum(axis=1) == 1, is_used.argmax(axis=1) + 1, labels)


def group_of(problems: pd.DataFrame) -> np.ndarray:
    """Label the problems, so that the instances of one function or mixture share a label."""
    names = problems["problem"]
    if WEIGHTS[0] in problems:
        names = problems.groupby(WEIGHTS)["problem"].transform("min")
    if (is_listed := is_from_suite(problems)).any():
        names = names.mask(is_listed, problems["problem"].str.rpartition("-i")[0])
    functions = bbob_function(problems)
    return np.where(functions > 0, np.char.mod("BBOB function %d", functions), names.to_numpy(str))


def fold_of(problems: pd.DataFrame) -> Ints:
    """Assign each problem to a fold, which is the same in every size of study.

    The BBOB functions are dealt in turn, so that a fold has some of each kind. For any other
    problem, a hash of its name decides.
    """
    functions = bbob_function(problems)
    hashed = [int(fingerprint("split", group), 16) % FOLDS for group in group_of(problems)]
    return np.where(functions > 0, (functions - 1) % FOLDS, hashed)


def is_held_out(problems: pd.DataFrame) -> Bools:
    """Mark the test problems."""
    return fold_of(problems) == 0


def is_never_scored(problems: pd.DataFrame) -> Bools:
    """Mark the half of the problems that is neither for testing nor for validation."""
    return fold_of(problems) > 1


def fold_weights(problems: pd.DataFrame) -> Floats:
    """Compute the share of each problem's weight that is on the BBOB functions of each fold."""
    weights = problems[WEIGHTS].to_numpy()
    folds = weights.reshape(len(weights), -1, FOLDS).sum(axis=1)
    return folds / folds.sum(axis=1, keepdims=True)
