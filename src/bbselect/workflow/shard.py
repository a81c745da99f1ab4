"""One part of a long computation, as a node plans it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Self, TypeVar

import pandas as pd

from bbselect.code_versions import job_key
from bbselect.problems.protocol import ProblemLike
from bbselect.problems.suites.suite import SuiteProblem
from bbselect.running.own_files import files_read
from bbselect.subprocesses import run_in_subprocess

T = TypeVar("T")

FILES_READ = "files_read"  # in the `attrs` of a shard's table: the user's files that it has read


@dataclass(frozen=True)
class Shard:
    """A job that computes some rows of a table.

    A node only describes the job, and so stays pure. The dataset that stores the table works out
    the shard's key, and runs the job unless its rows are stored already.

    Attributes:
        label: Names the shard in messages. When one fails, the others with its label are dropped.
        job: Computes the rows. It must be pure and picklable.
        cost: The shard's share of the work, in any unit. It is used to estimate the time left.
        warm_up: Compiles what the shards of this label need, so that not every worker has to.
        packages: The installed packages whose versions can change the rows.
        python: The interpreter that runs the job, if it is not this one.
        owner: Set this if the job may crash or hang. It then runs in this owner's subprocess.
    """

    label: str
    job: partial[pd.DataFrame]
    cost: float = 1.0
    warm_up: Callable[[], object] | None = None
    packages: tuple[str, ...] = ()
    python: str | None = None
    owner: str | None = None

    def key(self) -> str:
        """Return a fingerprint of everything that decides the rows."""
        return self._run_in_its_python(partial(job_key, self.job, self.packages))

    def evaluating(self, problems: Mapping[str, ProblemLike]) -> Self:
        """Return this shard, moved to a subprocess if its problems come from a user's code."""
        example = next(iter(problems.values()))
        if not (isinstance(example, SuiteProblem) and example.suite.owner):
            return self
        owner = " ".join(filter(None, [self.owner, example.suite.owner]))
        return replace(self, owner=owner, warm_up=None)

    def compute(self) -> pd.DataFrame:
        if self.owner is None:
            return self._run_in_its_python(self.job)
        return run_in_subprocess(partial(_with_files_read, self.job), self.owner)

    def _run_in_its_python(self, job: Callable[[], T]) -> T:
        return job() if self.python is None else run_in_subprocess(job, python=self.python)


def chunks(items: Mapping[str, T], size: int) -> Iterator[dict[str, T]]:
    pairs = list(items.items())
    for first in range(0, len(pairs), size):
        yield dict(pairs[first : first + size])


def _with_files_read(job: Callable[[], pd.DataFrame]) -> pd.DataFrame:
    table = job()
    table.attrs[FILES_READ] = files_read()
    return table
