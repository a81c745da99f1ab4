from pathlib import Path

import numpy as np
import pandas as pd

from bbselect.assessment.numbered_problems import study_problem_numbers
from bbselect.datasets.folders import FolderWriter
from bbselect.formats.aslib import write_aslib
from bbselect.formats.file_names import file_stem
from bbselect.formats.iohanalyzer import write_iohanalyzer
from bbselect.formats.spreadsheets import write_csv
from bbselect.problems.table import KEY, suite_names


def export_iohanalyzer(runs: pd.DataFrame, problems: pd.DataFrame) -> FolderWriter:
    """Export the runs, and a `problems.csv` with each problem's function and instance number.

    If the study has several suites, each gets a folder of its own.
    """

    def write(folder: Path) -> None:
        suites = problems.groupby(suite_names(problems))
        for suite, members in suites:
            home = folder / file_stem(suite) if suites.ngroups > 1 else folder
            numbers = study_problem_numbers(members)
            write_iohanalyzer(runs.merge(numbers, on=KEY), suite, home)
            write_csv(numbers, home / "problems.csv")

    return write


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
