"""The optimizer `auto`, with its options."""

from dataclasses import dataclass, field
from typing import Annotated, ClassVar

import numpy as np

from bbselect.arrays import Floats
from bbselect.errors import InputError
from bbselect.jit.streams import Streams
from bbselect.optimizers.auto import schedule
from bbselect.optimizers.auto.policy import Policy, check_shapes, shipped_policy
from bbselect.optimizers.options import whole_number
from bbselect.optimizers.protocol import CompiledOptimizer


@dataclass(frozen=True, kw_only=True)
class Auto(CompiledOptimizer):
    """Episodes of three unlike searches, which a learned policy starts and stops as the run goes.

    This is the optimizer behind `minimize`, and the algorithm name `auto`.

    Args:
        width: How many points can be evaluated at the same time. Batches are sized to suit that.
        policy: Another policy than the one that ships.
        trace: An array in which to keep each decision, for training.
        x0: A point to evaluate first and to search from, in the problem's own coordinates.
        name: The name in results.

    Examples:
        >>> runs = bb.benchmark(bb.suite("bbob", 2, functions=8, instances=1), bb.Auto(), runs=3)
        >>> bool((runs["precision"] <= 1e-8).all())
        True
    """

    width: Annotated[int, whole_number(1)] = 1
    policy: Policy | None = None
    trace: Floats | None = field(default=None, repr=False)

    ask = staticmethod(schedule.ask)
    tell = staticmethod(schedule.tell)
    runs_alone: ClassVar[bool] = True

    def start(self, streams: Streams, dimension: int, budget: int) -> schedule.State:
        trace = np.zeros((1, schedule.TRACE_COLUMNS)) if self.trace is None else self.trace
        policy = self.policy or shipped_policy()
        check_shapes(policy)
        if trace.shape[1:] != (schedule.TRACE_COLUMNS,) or not len(trace):
            raise InputError(f"trace must have rows of {schedule.TRACE_COLUMNS} numbers.")
        given = self.given_points(dimension)
        return schedule.new_state(streams, budget, self.width, given, policy, trace)

    def largest_batch(self, dimension: int, budget: int) -> int:
        return schedule.largest_batch(dimension, budget, self.width)
