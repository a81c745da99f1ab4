"""Runs on a function of COCO's as one table, which also carries the files that COCO logged."""

from collections.abc import Mapping, Sequence
from io import BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import pandas as pd

from bbselect.problems.coco import CocoFunction
from bbselect.running.coco_runs import run_on_coco

PACKED_LOG = "coco_files"  # the column whose first row holds a zip archive


def run_with_packed_log(
    *,
    suite: str,
    function: int,
    dimension: int,
    instances: Sequence[int],
    algorithm_id: str,
    labels: Mapping[str, Any],
    **settings: Any,
) -> pd.DataFrame:
    """The rows of one shard, with `labels` as columns. The settings go to `run_on_coco`."""
    chosen = CocoFunction(suite, function, dimension, instances)
    runs, files = run_on_coco(chosen, algorithm_id=algorithm_id, **settings)
    packed = BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(f"{algorithm_id}/{dimension}d/{path}", content)
    carried = [packed.getvalue(), *[b""] * (len(runs) - 1)]
    return runs.assign(dimension=dimension, function=function, **{PACKED_LOG: carried}, **labels)
