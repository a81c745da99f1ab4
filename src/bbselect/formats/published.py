"""Read the data of Vermetten, Ye, Bäck and Doerr, "MA-BBOB" (AutoML 2023)."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from bbselect.errors import InputError
from bbselect.formats.problem_folder import ProblemDefinitions, problem_files, read_problem_folder
from bbselect.problems.sampling import bbob_name

_PERFORMANCE, _FEATURES = "auc_performance.csv", "full_ela_5ids.csv"
_OUR_NAMES = {"modde": "modde-lshade"}  # the paper ran L-SHADE, not modde's default


@dataclass(frozen=True)
class Published:
    definitions: ProblemDefinitions
    performance: pd.DataFrame  # dimension, problem, algorithm, aocc
    features: pd.DataFrame  # dimension, problem, and pflacco's columns


def published_files(folder: Path) -> list[Path]:
    """Return the files of the folder that are read."""
    return [*problem_files(folder).values(), folder / _PERFORMANCE, folder / _FEATURES]


def read_published(folder: Path) -> Published:
    for name in (_PERFORMANCE, _FEATURES):
        if not (folder / name).is_file():
            raise InputError(f"The published folder {folder} has no {name}.")
    return Published(
        read_problem_folder(folder),
        _performance(pd.read_csv(folder / _PERFORMANCE)),
        _features(pd.read_csv(folder / _FEATURES, index_col=0)),
    )


def _performance(table: pd.DataFrame) -> pd.DataFrame:
    names = [
        bbob_name(row.fid, row.iid) if row.kind == "BBOB" else str(int(row.funcId))
        for row in table.itertuples()
    ]
    return pd.DataFrame(
        {
            "dimension": table["dim"],
            "problem": names,
            "algorithm": table["ID"].replace(_OUR_NAMES),
            "aocc": table["auc"],
        }
    )


def _features(table: pd.DataFrame) -> pd.DataFrame:
    """Name each row's problem from the column `fid`, which reads like 17_2D or F10_I1_2D."""
    names = [
        bbob_name(int(first[1:]), int(second[1:])) if first.startswith("F") else first
        for first, second, *_ in table["fid"].str.split("_")
    ]
    return table.assign(dimension=table["dim"], problem=names).reset_index(drop=True)
