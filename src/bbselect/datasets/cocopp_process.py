"""cocopp, offline, in a process of its own.

Importing cocopp fetches its archive's index into the user's cache, and using it changes global
settings, matplotlib's among them. The process has a throwaway cache and refuses connections.
"""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from bbselect.assessment.targets import HITTING_TIME_COLUMNS, TARGETS
from bbselect.datasets.extras import require
from bbselect.errors import InputError

_NETWORK_EVENTS = {"socket.connect", "socket.getaddrinfo"}


def read_coco_runs(info_files: Sequence[Path]) -> pd.DataFrame:
    """A row for each run that these index files list."""
    with TemporaryDirectory() as scratch:
        table = Path(scratch) / "runs.parquet"
        _in_own_process("read", table, info_files)
        return pd.read_parquet(table)


def postprocess(folders: Sequence[Path], output: Path) -> None:
    """cocopp's own pages for these result folders, one an algorithm."""
    _in_own_process("postprocess", output, folders)


def _in_own_process(task: str, output: Path, inputs: Sequence[Path]) -> None:
    require("cocopp", "Reading COCO's results")
    with TemporaryDirectory() as scratch:
        process = subprocess.run(
            [sys.executable, "-m", __name__, task, output.resolve()],
            input="\0".join(str(path.resolve()) for path in inputs),
            cwd=scratch,
            env={**os.environ, "MPLBACKEND": "agg"},
            capture_output=True,
            text=True,
        )
    if process.returncode:
        cause = process.stderr.strip().rpartition("\n")[2]
        raise InputError(f"cocopp could not {task} {os.path.commonpath(inputs)}: {cause}")


def import_offline() -> Any:
    """cocopp, with its cache in the working directory. This process stays offline for good."""
    import platformdirs

    def refuse_network(event: str, _: tuple[Any, ...]) -> None:
        if event in _NETWORK_EVENTS:
            raise OSError("bbselect runs cocopp offline")

    sys.addaudithook(refuse_network)
    cache = str(Path.cwd())
    platformdirs.user_cache_dir = lambda *_, **__: cache
    import cocopp

    cocopp.genericsettings.interactive_mode = False
    return cocopp


def _read(cocopp: Any, output: str, info_files: list[str]) -> None:
    cocopp.genericsettings.balance_instances = False  # it would count some runs twice
    tables = []
    for data in cocopp.pproc.DataSetList(info_files):
        times = pd.DataFrame(data.detEvals(TARGETS), index=HITTING_TIME_COLUMNS).T
        labels = {
            "suite": data.suite_name,
            "algorithm": data.algId,
            "dimension": data.dim,
            "function": data.funcId,
            "instance": data.instancenumbers,
            "evaluations": data.maxevals.astype(int),
            "precision": data.finalfunvals,
        }
        tables.append(pd.DataFrame(labels).join(times.fillna(float("inf"))))
    if not tables:
        sys.exit("it found no runs")
    pd.concat(tables, ignore_index=True).to_parquet(output)


def _postprocess(cocopp: Any, output: str, folders: list[str]) -> None:
    cocopp.main(["-o", output, *folders])


if __name__ == "__main__":
    _TASKS = {"read": _read, "postprocess": _postprocess}
    _TASKS[sys.argv[1]](import_offline(), sys.argv[2], sys.stdin.read().split("\0"))
