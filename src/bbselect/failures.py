"""Describe the errors of a user's code, and carry errors to another process."""

import importlib
import os
import pkgutil
import traceback
from pathlib import Path

from bbselect.errors import InputError

# Frames of bbselect, and of the machinery that imports a module, tell its author nothing.
_INTERNAL_FRAMES = (
    f"{Path(__file__).parent}{os.sep}",
    "<frozen",
    importlib.__file__,
    pkgutil.__file__,
)


class JobError(RuntimeError):
    """A job failed with an unexpected error, whose traceback is in the notes of this one."""


def describe_error(error: BaseException, with_calls: bool = True) -> str:
    """Describe an error and its line, and then the calls outside bbselect that led there."""
    if isinstance(error, InputError):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    user_frames = [frame for frame in frames if not frame.filename.startswith(_INTERNAL_FRAMES)]
    place = f" ({user_frames[-1].filename}, line {user_frames[-1].lineno})" if user_frames else ""
    calls = traceback.format_list(user_frames) if with_calls else []
    return f"{type(error).__name__}: {error}{place}\n{''.join(calls)}".rstrip()


def portable(error: BaseException) -> InputError | JobError:
    """Return a copy of the error that holds only text, so that any process can unpickle it.

    An `InputError` keeps its message alone. Any other error also keeps its traceback.
    """
    if isinstance(error, JobError):
        return error
    if isinstance(error, InputError):
        return InputError(str(error))
    summary = JobError(f"{type(error).__name__}: {error}")
    if error.__traceback__:
        summary.add_note("".join(traceback.format_exception(error)).rstrip())
    return summary
