"""What nevergrad 1.0.12 needs to run on NumPy 2.4, to obey its seed, and to leave no thread behind.

The repairs hold for one run only, so the caller's own use of nevergrad is not affected.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import count
from queue import Queue
from typing import Any
from unittest.mock import patch

import cma
import numpy as np
from nevergrad.optimization import metamodel, recaster

_STOP_INTERVAL_SECONDS = 0.1


@contextmanager
def repaired(seed: int) -> Iterator[None]:
    """Apply the repairs for one run, during which no other thread may use nevergrad."""
    thread_seeds = count(seed)
    with ExitStack() as repairs:

        def new_thread(*arguments: Any) -> _OptimizerThread:
            thread = _OptimizerThread(next(thread_seeds), *arguments)
            repairs.callback(thread.end)
            return thread

        # The meta-models call `float` on an array of one number, which NumPy 2.4 refuses.
        repairs.enter_context(patch.object(metamodel, "float", _only_number, create=True))
        repairs.enter_context(patch.object(cma, "fmin", partial(_without_reseeding, cma.fmin)))
        repairs.enter_context(patch.object(recaster, "_MessagingThread", new_thread))
        yield


def _only_number(array: Any) -> float:
    return float(np.asarray(array).item())


def _without_reseeding(
    fmin: Callable[..., Any], *arguments: Any, options: dict[str, Any], **others: Any
) -> Any:
    """Unless its seed is NaN, pycma seeds NumPy's global generator from the clock."""
    return fmin(*arguments, options={"seed": math.nan, **options}, **others)


class _OptimizerThread(recaster._MessagingThread):
    """The thread in which nevergrad runs an optimizer of SciPy, pycma or NLopt.

    It takes turns with its caller. If both ran at once, they would draw from their shared random
    generators in an order that changes from run to run.
    """

    def __init__(self, seed: int, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._seed = seed
        self.messages_ask = _Points()
        self.messages_tell = _Losses(self._wait_for_message)

    def start(self) -> None:
        super().start()
        self._wait_for_message()

    def run(self) -> None:
        with suppress(ImportError):
            import nlopt

            nlopt.srand(self._seed)  # it has a generator for each thread, seeded from the clock
        super().run()

    def is_alive(self) -> bool:
        """nevergrad reads the last message, which may be an error, only from a living thread."""
        return super().is_alive() or not self.messages_ask.empty()

    def end(self) -> None:
        while super().is_alive():  # an optimizer may catch the request to stop, and ask again
            self.stop()
            self.join(_STOP_INTERVAL_SECONDS)

    def _wait_for_message(self) -> None:
        """Wait until the optimizer has asked for its next point, or has ended."""
        messages = self.messages_ask
        with messages.not_empty:
            message = messages.not_empty.wait_for(lambda: messages.queue)[-1]
        if message is None or isinstance(message, Exception):
            self.join()


class _Points(Queue[Any]):
    """The queue that takes points from the thread."""

    def get(self, block: bool = True, timeout: float | None = None) -> Any:
        if self.empty():  # the thread waits for a loss, so both would wait for ever
            raise recaster.TooManyAskError(
                "nevergrad asked one of this optimizer's parts for a point without telling it the "
                "value of the last one. Choose another optimizer."
            )
        return super().get(block, timeout)


class _Losses(Queue[Any]):
    """The queue that hands losses to the thread. None asks the thread to stop."""

    def __init__(self, wait_for_answer: Callable[[], None]) -> None:
        super().__init__()
        self._wait_for_answer = wait_for_answer

    def put(self, item: Any, block: bool = True, timeout: float | None = None) -> None:
        super().put(item, block, timeout)
        if item is not None:
            self._wait_for_answer()
