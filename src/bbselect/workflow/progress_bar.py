"""Show progress bars. They share one display, because parallel nodes share one terminal."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec

from rich import get_console
from rich.progress import Progress, TimeElapsedColumn

_changing = threading.Lock()
_displays: list[Progress] = []  # holds the shared display once for each open bar


@contextmanager
def progress_bar(title: str, total: float) -> Iterator[Callable[[float], None]]:
    """Show a bar, and yield the function that advances it."""
    with _changing:
        display = _displays[0] if _displays else _start_display()
        _displays.append(display)
    try:
        yield partial(display.advance, display.add_task(title, total=total))
    finally:
        with _changing:
            _displays.pop()
            if not _displays:
                display.stop()


def _start_display() -> Progress:
    display = Progress(
        *Progress.get_default_columns(),
        "left, after",
        TimeElapsedColumn(),
        speed_estimate_period=600,
        refresh_per_second=2,
        # In a notebook without ipywidgets, rich would print a warning at every refresh.
        disable=get_console().is_jupyter and not find_spec("ipywidgets"),
    )
    display.start()
    return display
