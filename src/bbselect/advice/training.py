"""Train an advisor on the measured problems of one dimension."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bbselect.advice.advisor import Advisor
from bbselect.advice.design import POINTS_FACTOR, shifted, to_cells
from bbselect.arrays import Bools, Floats, Ints
from bbselect.landscape.black_box import black_box_features
from bbselect.landscape.sampling import sobol_points
from bbselect.problems.many_affine import ManyAffine
from bbselect.problems.table import from_table
from bbselect.selection.splits import bbob_function, group_of, is_held_out

FEWEST_PROBLEMS = 20

_DESIGNS = 32  # the problems are sampled on this many designs, so that no advisor depends on one


@dataclass(frozen=True)
class Cases:
    """The problems of one dimension and their results. Both tables are indexed by name."""

    definitions: pd.DataFrame
    results: pd.DataFrame  # its columns are pairs of a measure and an optimizer

    @property
    def problems(self) -> dict[str, ManyAffine]:
        return from_table(self.table)

    @property
    def table(self) -> pd.DataFrame:
        return self.definitions.reset_index()

    @property
    def is_test_mixture(self) -> Bools:
        return is_held_out(self.table) & (bbob_function(self.table) == 0)

    def take(self, names: pd.Index | Bools) -> "Cases":
        return Cases(self.definitions.loc[names], self.results.loc[names])

    def shortage(self) -> str | None:
        """Say what these problems lack for training and cross-validation, if anything."""
        if (count := len(self.definitions)) < FEWEST_PROBLEMS:
            return f"{FEWEST_PROBLEMS} training problems, and has {count}"
        if len(set(group_of(self.table))) == 1:
            return "instances of more than one function"
        return None

    def samples(self, cells: Ints, first_seed: int) -> Iterator[tuple[list[str], Floats, Floats]]:
        """Sample the problems in groups that share a design.

        Yields the names of a group's m problems, the points (n, d), and the values (m, n).
        """
        problems = self.problems
        for group in range(min(_DESIGNS, len(problems))):
            names, points = list(problems)[group::_DESIGNS], shifted(cells, first_seed + group)
            yield names, points, np.array([problems[name](points) for name in names])


@dataclass(frozen=True)
class AdvisorTrainer:
    """Trains advisors with fixed settings.

    Attributes:
        budget_factor: The evaluations per dimension that the measured runs had.
        most_problems: An advisor learns from at most this many problems.
        seed: Seeds the design, and the choice of problems.
    """

    budget_factor: int
    most_problems: int
    seed: int

    def train(self, pool: Cases, dimension: int) -> Advisor:
        pool = pool.take(self._training_names(pool))
        # One evaluation is kept back, to repeat a point.
        cells = to_cells(sobol_points(dimension, POINTS_FACTOR * dimension - 1, self.seed))
        features = pd.concat(
            black_box_features(points, values).set_axis(names)
            for names, points, values in pool.samples(cells, first_seed=0)
        )
        aocc = pool.results["aocc"]
        budget = self.budget_factor * dimension
        return Advisor.fit(features.loc[aocc.index], aocc, group_of(pool.table), cells, budget)

    def _training_names(self, cases: Cases) -> pd.Index:
        """Shuffle the problems. If there are too many, mixtures are left out first."""
        pool = cases.definitions.sample(frac=1, random_state=self.seed)
        place = np.argsort(np.argsort(pool["kind"].to_numpy() == "generated", kind="stable"))
        return pool.index[place < self.most_problems]
