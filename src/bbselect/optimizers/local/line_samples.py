"""What the line searches know of the objective along a line, and how they ask for more.

A search is a record of type `SEARCH`. It puts a step into `search.trial` and returns a request;
the caller fills in the rest of the trial and calls again.
"""

from typing import Any

import numpy as np

from bbselect.jit.decorators import inline

Sample = Any  # a record of type SAMPLE
Search = Any  # a record of type SEARCH

SAMPLE = np.dtype([("step", "f8"), ("value", "f8"), ("slope", "f8")], align=True)
SEARCH = np.dtype(
    [
        ("origin", SAMPLE),  # at step 0
        ("trial", SAMPLE),
        ("low", SAMPLE),  # the better end of the interval
        ("high", SAMPLE),  # its other end
        ("dropped", SAMPLE),  # the end that was replaced last
        ("first_step", "f8"),
        ("shortest", "f8"),  # the limits of the trial step
        ("longest", "f8"),
        ("width", "f8"),  # of the interval
        ("previous_width", "f8"),
        ("trials", "i8"),
        ("request", "i8"),  # the latest
        ("bracketed", "?"),  # an acceptable step lies between the ends
        ("passed_minimum", "?"),  # a trial has had enough decrease and no downward slope
        ("fell_back", "?"),  # the first search has failed
    ],
    align=True,
)

NEED_VALUE, NEED_VALUE_AND_SLOPE, ACCEPTED, FAILED = range(4)

SUFFICIENT_DECREASE = 1e-4  # c₁ and c₂ of the strong Wolfe conditions
CURVATURE = 0.9


@inline
def assign(target: Sample, source: Sample) -> None:
    target.step, target.value, target.slope = source.step, source.value, source.slope


@inline
def rewind(search: Search) -> None:
    """Forget all trials."""
    assign(search.low, search.origin)
    assign(search.high, search.origin)
    search.trial.step = search.first_step
    search.trials = 0
    search.bracketed = False


@inline
def is_flat_enough(search: Search) -> bool:
    """Say whether the trial meets the curvature condition."""
    return abs(search.trial.slope) <= -CURVATURE * search.origin.slope
