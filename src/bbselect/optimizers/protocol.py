"""What an optimizer is, on each engine. All of them minimise in the box [-5, 5]^d."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from bbselect.arrays import Floats
from bbselect.jit.streams import Streams

Objective = Callable[[Floats], float]

Solver = Callable[[Objective, int, int, int], object]
"""A plain Python optimizer: `solver(objective, dimension, budget, seed)`.

The objective keeps the score, so the return value is ignored. Once the run is over, it raises
`RunOver` instead of evaluating.
"""


class RunOver(BaseException):
    """The budget is spent or the last target is hit. `except Exception` does not swallow it."""


@dataclass(frozen=True)
class CompiledOptimizer:
    """An algorithm as ask and tell. It knows nothing of the objective.

    Attributes:
        start: `(streams, dimension, budget) -> state`, in plain Python. The state is a named tuple
            that holds all runs of one problem; what differs by run has the run as its first axis.
        ask: `(state, run, points) -> count`, compiled. Writes the run's next candidates into the
            first rows of `points`, which is (at least `largest_batch`, d). 0 ends the run.
        tell: `(state, run, values) -> None`, compiled. Takes the values of those candidates,
            (count,), with inf in place of NaN. The batch that ends a run is not told.
        largest_batch: `(dimension, budget) -> ` the most that one `ask` returns.
    """

    start: Callable[[Streams, int, int], Any]
    ask: Callable[[Any, int, Floats], int]
    tell: Callable[[Any, int, Floats], None]
    largest_batch: Callable[[int, int], int]
