"""Carry a job's error to another process without losing its traceback."""

import traceback

from bbselect.errors import InputError


class JobError(RuntimeError):
    """A job failed in a way that nobody foresaw. The original traceback is in the notes."""


def portable(error: BaseException) -> InputError | JobError:
    """The error as plain text, which any process can unpickle. An `InputError` stays short."""
    if isinstance(error, JobError):
        return error
    if isinstance(error, InputError):
        return InputError(str(error))
    summary = JobError(f"{type(error).__name__}: {error}")
    if error.__traceback__:
        summary.add_note("".join(traceback.format_exception(error)).rstrip())
    return summary
