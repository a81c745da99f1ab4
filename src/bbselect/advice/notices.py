"""What a search prints: that it compiles, and how far a long run has come."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from numba.core import event

from bbselect.advice.history import History

_QUIET_SECONDS = 10.0
_LONGEST_SILENCE = 300.0


class _CompilationNotice(event.Listener):
    """Numba reports a compilation only if its cache does not have the code."""

    has_printed = False

    def on_start(self, _: event.Event) -> None:
        if not self.has_printed:
            self.has_printed = True
            _say("compiling the optimizer, which takes about half a minute and happens only once.")

    def on_end(self, _: event.Event) -> None:
        pass


@contextmanager
def announcing_compilation() -> Iterator[None]:
    with event.install_listener("numba:compile", _CompilationNotice()):
        yield


class ProgressLines:
    """Prints nothing in a short run, and a line at growing intervals in a long one."""

    def __init__(self, history: History, budget: int) -> None:
        self._history, self._budget = history, budget
        self._start = time.monotonic()
        self._next = self._start + _QUIET_SECONDS

    def update(self, solver: str) -> None:
        if (now := time.monotonic()) < self._next:
            return
        history, elapsed = self._history, now - self._start
        self._next = now + min(max(elapsed / 4, _QUIET_SECONDS), _LONGEST_SILENCE)
        failed = f" ({history.failures:,} failed)" if history.failures else ""
        _say(
            f"{history.count:,} of {self._budget:,} evaluations{failed} after "
            f"{timedelta(seconds=round(elapsed))}, best {history.sign * history.best_loss:.8g}, "
            f"running {solver}."
        )


def _say(text: str) -> None:
    print(f"bbselect: {text}", file=sys.stderr, flush=True)
