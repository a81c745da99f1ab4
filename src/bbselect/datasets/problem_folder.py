"""MA-BBOB problems in the layout of the generator's authors: three CSV files, a problem a row."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from bbselect.datasets.base import GivenDataset
from bbselect.errors import InputError
from bbselect.problems.many_affine import ManyAffine

FILES = ("weights.csv", "iids.csv", "opt_locs.csv")


@dataclass(frozen=True)
class ProblemDefinitions:
    """Three tables with the same index, the problems' names."""

    weights: pd.DataFrame
    instances: pd.DataFrame
    optima: pd.DataFrame

    def problems(self, dimension: int, first: int | None = None) -> dict[str, ManyAffine]:
        """The weights are scaled to sum to 1, and the optimum is cut to the dimension."""
        if dimension > self.optima.shape[1]:
            raise InputError(
                f"opt_locs.csv has {self.optima.shape[1]} coordinates, "
                f"too few for dimension {dimension}."
            )
        tables = (self.weights, self.instances, self.optima.iloc[:, :dimension])
        rows = zip(
            self.weights.index[:first], *(table.to_numpy() for table in tables), strict=False
        )
        problems = {}
        for name, weights, instances, optimum in rows:
            try:
                problems[name] = ManyAffine(weights / (weights.sum() or 1), instances, optimum)
            except InputError as error:
                raise InputError(f"Problem {name} of the folder: {error}") from error
        return problems


def read_problem_folder(folder: Path) -> ProblemDefinitions:
    for name in FILES:
        if not (folder / name).is_file():
            raise InputError(f"The problem folder {folder} has no {name}.")
    tables = [pd.read_csv(folder / name, index_col=0).rename(index=str) for name in FILES]
    return ProblemDefinitions(*(table.loc[tables[0].index] for table in tables))


class ProblemFolderDataset(GivenDataset[ProblemDefinitions]):
    def read(self, path: Path) -> ProblemDefinitions:
        return read_problem_folder(path)
