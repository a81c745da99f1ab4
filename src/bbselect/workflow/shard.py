"""One part of a long computation, as a node plans it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import pandas as pd

from bbselect.code_versions import job_key
from bbselect.running.own_files import files_read
from bbselect.subprocesses import call_apart, call_in

T = TypeVar("T")

FILES_READ = "files_read"  # in the `attrs` of a shard's table: the user's files that it has read


@dataclass(frozen=True)
class Shard:
    """Making one is pure. Its code is read, and its job is run, only by the dataset that stores it.

    Attributes:
        label: Names it in messages. Once one shard fails, the others of its label are dropped.
        job: Computes its rows. It must be pure and picklable.
        cost: Its share of the work in any unit, for estimating the time left.
        warm_up: Compiles what the shards of this label need, so that not every worker has to.
        packages: The distributions whose versions can change its rows.
        python: Another interpreter to run the job.
        owner: If not None, the job runs in a process of this owner, as it may crash or hang.
    """

    label: str
    job: partial[pd.DataFrame]
    cost: float = 1.0
    warm_up: Callable[[], object] | None = None
    packages: tuple[str, ...] = ()
    python: str | None = None
    owner: str | None = None

    def key(self) -> str:
        """A fingerprint of everything that decides its rows."""
        return call_in(self.python, partial(job_key, self.job, self.packages))

    def compute(self) -> pd.DataFrame:
        if self.owner is None:
            return call_in(self.python, self.job)
        return call_apart(partial(_with_files_read, self.job), self.owner)


def chunks(items: Mapping[str, T], size: int) -> Iterator[dict[str, T]]:
    pairs = list(items.items())
    for first in range(0, len(pairs), size):
        yield dict(pairs[first : first + size])


def _with_files_read(job: Callable[[], pd.DataFrame]) -> pd.DataFrame:
    table = job()
    table.attrs[FILES_READ] = files_read()
    return table
