"""Draw the sets of problems that selectors are trained and tested on."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase

import numpy as np
import pandas as pd

from bbselect.arrays import Bools
from bbselect.errors import InputError, listing
from bbselect.fingerprints import fingerprint
from bbselect.problems.table import KEY, WEIGHTS
from bbselect.selection.instance_methods import METHODS, Candidates
from bbselect.selection.instances import SET_KEY, GreedyRule

BBOB = "bbob"  # the method that takes the BBOB instances as they are

_Sets = Iterator[tuple[int, pd.Index]]  # each set's repetition, and the names of its problems


@dataclass(frozen=True)
class SetDesign:
    """Says which instance sets a study has.

    Attributes:
        methods: The ways to choose problems: names in `METHODS`, or `bbob`.
        set_counts: The number of sets of each size. They share no problem.
        greedy_rule: How the greedy methods measure the distance to the problems chosen so far.
        match: Patterns for the names of the problems that the method `matched` should resemble.
        seed: Seeds the draws. Each dimension, method and size has a random stream of its own.
    """

    methods: Sequence[str]
    set_counts: Mapping[int, int]
    greedy_rule: GreedyRule
    match: Sequence[str]
    seed: int

    def draw(
        self,
        problems: pd.DataFrame,
        features: pd.DataFrame,
        performance: pd.DataFrame | None = None,
    ) -> pd.DataFrame:
        """Return a row for each member of each set.

        Only the method `performance` reads `performance`.
        """
        tables = []
        for dimension, rows in features.groupby("dimension"):
            points = rows.set_index("problem").drop(columns="dimension")
            definitions = problems[problems["dimension"] == dimension]
            for method in self.methods:
                if method == BBOB:
                    sets = _bbob_sets(definitions)
                else:
                    names, candidates = self._candidates(method, points, definitions, performance)
                    sets = self._disjoint_sets(names, candidates, method, dimension)
                for repetition, members in sets:
                    label = (dimension, method, len(members), repetition)
                    columns = dict(zip(SET_KEY, label, strict=True))
                    tables.append(pd.DataFrame({**columns, "problem": members}))
        if not tables:
            raise InputError("The method `bbob` gives no set, because no problem is from BBOB.")
        return pd.concat(tables, ignore_index=True)

    def draw_one(
        self,
        problems: pd.DataFrame,
        features: pd.DataFrame,
        method: str,
        size: int,
        repetition: int,
    ) -> pd.DataFrame:
        """Return the keys of the problems that `draw` puts in one set, in every dimension."""
        self.check_has(bbob_set_counts(problems), method, size, repetition)
        part = replace(self, methods=[method], set_counts={size: repetition})
        sets = part.draw(problems, features)
        return sets.loc[(sets["size"] == size) & (sets["repetition"] == repetition), KEY]

    def check_has(
        self, bbob_counts: Mapping[int, int], method: str, size: int, repetition: int
    ) -> None:
        """Refuse a set that `draw` would not return, given the number of BBOB sets by size."""
        counts = {
            (name, set_size): count
            for name in self.methods
            for set_size, count in (bbob_counts if name == BBOB else self.set_counts).items()
        }
        if repetition > counts.get((method, size), 0):
            drawn = (f"{name} {n} (1 to {count})" for (name, n), count in counts.items())
            raise InputError(
                f"There is no instance set {method} {size}, repetition {repetition}. "
                f"instance_selection draws {listing(drawn, 20)}."
            )

    def check_fit(self, available: int) -> None:
        """Refuse sets that cannot be disjoint among this many problems of a dimension."""
        for size, repetitions in self.set_counts.items():
            if size * repetitions > available and list(self.methods) != [BBOB]:
                raise InputError(
                    f"instance_selection.sizes: {repetitions} disjoint sets of {size} need "
                    f"{size * repetitions:,} problems a dimension, and there are {available:,}. "
                    "Lower the size, or its number in instance_selection.repetitions."
                )

    def matches(self, names: Collection[str]) -> Bools:
        """Mark the names that fit a pattern in `match`."""
        found = np.array([any(fnmatchcase(name, p) for p in self.match) for name in names])
        if not found.any():
            raise InputError(
                f"instance_selection.match fits no problem. They are named {listing(names, 3)}."
            )
        return found

    def _candidates(
        self,
        method: str,
        points: pd.DataFrame,
        definitions: pd.DataFrame,
        performance: pd.DataFrame | None,
    ) -> tuple[pd.Index, Candidates]:
        """Return the names of the problems that a method may choose, and the data that it needs."""
        aocc = weights = wanted = None
        if method == "matched":
            is_wanted = self.matches(points.index)
            wanted, points = points[is_wanted].to_numpy(), points[~is_wanted]
        if method == "weights":
            by_name = definitions.set_index("problem")
            weights = by_name.reindex(points.index, columns=WEIGHTS).to_numpy()
            if np.isnan(weights).any():
                raise InputError("The method `weights` needs the MA-BBOB weights of every problem.")
        if METHODS[method].measures == "runs" and performance is not None:
            results = performance[performance["dimension"].isin(definitions["dimension"])]
            table = results.pivot(index="problem", columns="algorithm", values="aocc")
            aocc = table.reindex(points.index).to_numpy()
        return points.index, Candidates(points.to_numpy(), aocc, weights, wanted, self.greedy_rule)

    def _disjoint_sets(
        self, names: pd.Index, candidates: Candidates, method: str, dimension: int
    ) -> _Sets:
        self.check_fit(len(names))
        for size, repetitions in self.set_counts.items():
            random = np.random.default_rng(int(fingerprint(self.seed, dimension, method, size), 16))
            left = np.arange(len(names))
            for repetition in range(1, repetitions + 1):
                chosen = METHODS[method].choose(candidates.take(left), size, random)
                yield repetition, names[left[chosen]]
                left = np.delete(left, chosen)


def _bbob_sets(problems: pd.DataFrame) -> _Sets:
    """Yield one set of the 24 functions for each instance number, and one of all instances."""
    bbob = problems[problems["kind"] == "bbob"].set_index("problem")
    if bbob.empty:
        return
    by_instance = bbob.groupby(bbob.groupby("function").cumcount() + 1)
    for instance, members in by_instance:
        yield instance, members.index
    if by_instance.ngroups > 1:
        yield 1, bbob.index


def bbob_set_counts(problems: pd.DataFrame) -> dict[int, int]:
    """Count the BBOB sets of each size."""
    return {
        len(members): repetition
        for _, rows in problems.groupby("dimension")
        for repetition, members in _bbob_sets(rows)
    }
