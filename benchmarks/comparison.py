"""What every benchmark returns, and the clock that it uses."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Comparison:
    """The same job done by us and by a peer, in the same run."""

    job: str
    peer: str
    our_seconds: float
    peer_seconds: float
    target: float | None = None  # the least ratio that we accept

    @property
    def ratio(self) -> float:
        return self.peer_seconds / self.our_seconds


def cpu_seconds(job: Callable[[], object], repeats: int = 3) -> float:
    """The least CPU time of a few calls, which leaves out compilation and cold caches."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return min(times)
