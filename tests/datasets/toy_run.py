"""A run of twelve toy shards, for tests to disturb: `toy_run FOLDER WORKERS [SCHEDULER]`.

A shard leaves a trace in FOLDER/started. Some wait while the file FOLDER/hold exists.
"""

import os
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_info

from bbselect.datasets.shards import ShardDataset
from bbselect.workflow.shard import Shard
from bbselect.workflow.storage import exclusive

COUNT = 12
HELD = range(6, 11)  # the last is computed first, and then the rest in order
LARGE = 5


def key(number):
    return f"{number:016x}"


def rows(number):
    values = np.random.default_rng(number).random(50_000 if number == LARGE else 100)
    return pd.DataFrame({"shard": number, "value": values})


def whole():
    return pd.concat(map(rows, range(COUNT)), ignore_index=True)


def numbered(number, label, job):
    """A shard whose key is its number, which also decides its turn."""
    shard = Shard(label, job)
    vars(shard)["key"] = partial(key, number)
    return shard


def shards(folder):
    return [numbered(n, "toy", partial(_compute, folder, n)) for n in range(COUNT)]


def _compute(folder, number):
    assert {pool["num_threads"] for pool in threadpool_info()} == {1}
    (folder / "started").mkdir(exist_ok=True)
    (folder / "started" / f"{number}-{os.getpid()}").touch()
    while number in HELD and (folder / "hold").exists():
        time.sleep(0.02)
    return rows(number)


def main(folder, workers, scheduler=None):
    with exclusive(Path(folder)):
        ShardDataset(f"{folder}/table", int(workers), scheduler).save(shards(Path(folder)))


if __name__ == "__main__":
    main(*sys.argv[1:])
