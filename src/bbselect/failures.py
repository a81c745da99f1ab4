"""Carry a job's error to another process without losing its traceback."""

import traceback

from bbselect.errors import InputError


class JobError(RuntimeError):
    """A job failed with an unexpected error, whose traceback is in the notes of this one."""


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
