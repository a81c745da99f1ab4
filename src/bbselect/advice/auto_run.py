"""A run of the optimizer `auto` whose state Python can read and add to."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np

from bbselect.advice.notices import announcing_compilation
from bbselect.arrays import Floats
from bbselect.jit.streams import Streams
from bbselect.optimizers.auto import schedule
from bbselect.optimizers.auto.episodes import EPISODES, SEARCHES
from bbselect.optimizers.auto.optimizer import Auto
from bbselect.optimizers.protocol import CompiledOptimizer
from bbselect.running.lockstep import compiled_step

START = "x0"
_SOLVERS = (*(SEARCHES[episode.search] for episode in EPISODES), START)  # the first kind is -1


@dataclass(frozen=True, kw_only=True)
class StartedAuto(Auto):
    """`Auto` with the state of its one run, which the driver then advances."""

    state: Any = field(repr=False)

    def start(self, streams: Streams, dimension: int, budget: int) -> schedule.State:
        return self.state

    @property
    def solver(self) -> str:
        """The name of the search that asked for the latest batch."""
        return _SOLVERS[self.state.progress.status["kind"].item()]

    def absorb(self, points: Floats, losses: Floats) -> None:
        """Take in evaluations that the run did not ask for, with points in the standard box."""
        known = np.flatnonzero(np.isfinite(losses))
        if len(known):
            # The archive keeps only the latest points, so the best go in last.
            order = known[np.argsort(-losses[known], kind="stable")]
            schedule.absorb(self.state.archive, np.ascontiguousarray(points[order]), losses[order])

    def charge(self, evaluations: int) -> None:
        """Count evaluations that the run did not ask for against its budget."""
        summary = self.state.archive.summary[0]
        summary["evaluations"] = min(summary["evaluations"] + evaluations, summary["budget"])


def started(auto: Auto, dimension: int, budget: int, seed: int) -> StartedAuto:
    """Begin a run. Any `x0` must be in the standard box already."""
    options = {it.name: getattr(auto, it.name) for it in fields(Auto) if it.name != "x0"}
    return StartedAuto(**options, state=auto.start(np.array([seed], np.uint64), dimension, budget))


def load_step(optimizer: CompiledOptimizer, state: Any) -> Callable[..., int]:
    """Load an optimizer's compiled code from the cache, or say so and compile it."""
    with announcing_compilation():
        return compiled_step(optimizer, state)
