from pathlib import Path

import numpy as np
import pandas as pd

from bbselect.assessment.function_groups import FIRST_MIXTURE, FUNCTION_NAMES
from bbselect.datasets.folders import FolderWriter
from bbselect.formats.aslib import write_aslib
from bbselect.formats.iohanalyzer import write_iohanalyzer
from bbselect.formats.spreadsheets import write_csv
from bbselect.problems.table import INSTANCES, KEY


def export_iohanalyzer(runs: pd.DataFrame, problems: pd.DataFrame) -> FolderWriter:
    """Export the runs, and a `problems.csv` with each problem's function and instance number."""

    def write(folder: Path) -> None:
        numbers = _numbered(problems)
        write_iohanalyzer(runs.merge(numbers, on=KEY), "ma-bbob", folder)
        write_csv(numbers, folder / "problems.csv")

    return write


def _numbered(problems: pd.DataFrame) -> pd.DataFrame:
    """BBOB's problems keep their numbers. Mixtures of k functions are instances of 1000 + k."""
    is_bbob, k = problems["kind"] == "bbob", problems["components"]
    function = problems["function"].where(is_bbob, FIRST_MIXTURE + k)
    bbob_instance = problems[INSTANCES].max(axis=1)  # those of unused functions are 1
    position = problems.groupby(["dimension", function]).cumcount() + 1
    return problems[KEY].assign(
        function=function,
        function_name=np.where(is_bbob, function.map(FUNCTION_NAMES), k.map("Mixture{}".format)),
        instance=bbob_instance.where(is_bbob, position),
    )


def export_aslib(features: pd.DataFrame, performance: pd.DataFrame) -> FolderWriter:
    """Export a scenario per dimension, with the mean AOCCs and every feature that has a value."""

    def write(folder: Path) -> None:
        for dimension, rows in features.groupby("dimension"):
            values = rows.set_index("problem").drop(columns="dimension").select_dtypes("number")
            scores = performance[performance["dimension"] == dimension]
            write_aslib(
                f"bbselect_{dimension}d",
                values.loc[:, np.isfinite(values).any()],
                scores.pivot(index="problem", columns="algorithm", values="aocc"),
                folder,
                scores["measure"].iloc[0] if "measure" in scores else None,
            )

    return write
