"""Explain one of the study's selectors in each dimension."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass

import pandas as pd

from bbselect.errors import InputError, unknown
from bbselect.selection.base import Selector
from bbselect.selection.instances import SET_KEY, SetLabel


@dataclass(frozen=True)
class Explainer:
    """Asks the selectors of the largest training sets, or of a given one, for their reasons.

    Attributes:
        selectors: The trained selectors, by their training set.
        instance_sets: Has a row for each member of each training set.
        features: Has a row per problem, with the features that the selectors know.
        trained_on: The method, size and repetition of the set to use in every dimension.
        seed: Seeds the estimates.
    """

    selectors: Mapping[SetLabel, Selector]
    instance_sets: pd.DataFrame
    features: pd.DataFrame
    trained_on: tuple[str, int, int] | None
    seed: int

    def importances(self) -> pd.DataFrame:
        """Return a row for each dimension and feature, measured on all problems."""
        tables = [
            self.selectors[label].importances(points, self.seed).reset_index().assign(**key)
            for label, key, points in self._by_dimension()
        ]
        return _with_key_first(pd.concat(tables, ignore_index=True))

    def explanations(self, problems: Sequence[str]) -> pd.DataFrame:
        """Return a row for each feature of these problems, in each dimension that has them."""
        check_problems_exist(problems, self.features["problem"])
        tables = []
        for label, key, points in self._by_dimension():
            members = self.instance_sets.merge(pd.DataFrame([key]))["problem"]
            for name in pd.Index(problems).intersection(points.index, sort=False):
                why = self.selectors[label].explain(
                    points.loc[name], points.loc[members], self.seed
                )
                facts = asdict(why) | {"problem": name, "is_trained_on": name in set(members)}
                del facts["contributions"]
                tables.append(why.contributions.reset_index().assign(**key, **facts))
        return _with_key_first(pd.concat(tables, ignore_index=True)) if tables else pd.DataFrame()

    def _by_dimension(self) -> Iterator[tuple[SetLabel, dict[str, object], pd.DataFrame]]:
        for dimension, rows in self.features.groupby("dimension"):
            label = self._label(int(dimension))
            points = rows.drop(columns="dimension").set_index("problem")
            yield label, dict(zip(SET_KEY, label, strict=True)), points

    def _label(self, dimension: int) -> SetLabel:
        sets = self.instance_sets[self.instance_sets["dimension"] == dimension]
        if self.trained_on is None:
            # Among equals, this is the first repetition of the method that is listed first.
            return tuple(sets.loc[sets["size"].idxmax(), SET_KEY])
        if (label := (dimension, *self.trained_on)) not in self.selectors:
            method, size, repetition = self.trained_on
            raise InputError(
                f"modeling.explain.trained_on: there is no instance set {method} {size}, "
                f"repetition {repetition}."
            )
        return label


def check_problems_exist(wanted: Sequence[str], names: pd.Series) -> None:
    for name in set(wanted).difference(names):
        raise unknown("problem to explain", name, names.unique())


def _with_key_first(table: pd.DataFrame) -> pd.DataFrame:
    key = [name for name in (*SET_KEY, "problem") if name in table]
    return table[[*key, *table.columns.drop(key)]]
