"""Defines `bb.apply_selector`, which asks a study's stored selector about new problems."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from bbselect.errors import InputError, listing
from bbselect.problems.foreign import as_problems
from bbselect.problems.protocol import ProblemLike
from bbselect.problems.table import KEY
from bbselect.selection.instances import SET_KEY
from bbselect.selection.remoteness import remoteness
from bbselect.selection.scoring import single_best
from bbselect.selection.splits import group_of
from bbselect.selection.storage import from_row
from bbselect.workflow.stored_features import StudyFeatures
from bbselect.workflow.stored_study import StoredStudy


def apply_selector(
    problems: Any,
    data_dir: str | PathLike[str] = "data",
    trained_on: tuple[str, int, int] | None = None,
) -> pd.DataFrame:
    """Choose an optimizer for each problem, with a selector that a study has stored.

    The problems are sampled as the study's were. With the default settings, that takes 2,500
    evaluations per dimension for the paper's features, and as many for the black-box features.

    Args:
        problems: One problem or several, as for `benchmark`, in dimensions that the study has.
        data_dir: The data folder of a study that has run up to `modeling`.
        trained_on: The method, size and repetition of the selector's training set, such as
            `("random", 120, 1)`. The default is the first of the largest sets.

    Returns:
        A row for each problem. `problem` is its position, `algorithm` the selector's choice, and
        `sbs` the study's single best solver. `remoteness` is the distance to the nearest
        training problem, where 1 is usual within the training set. `method`, `size` and
        `repetition` name that set.

    Raises:
        ValueError: If the study has no such selector, or if its stored results are out of date.

    Examples:
        >>> choices = bb.apply_selector(bb.suite("cec2022", 2), "data")  # doctest: +SKIP
        >>> bb.apply_selector(bb.suite("cec2022", 2), "empty")
        Traceback (most recent call last):
        bbselect.errors.InputError: empty holds no finished selectors. ...
    """
    study = StoredStudy(Path(data_dir).expanduser())
    features = StudyFeatures(study)
    by_dimension: dict[int, dict[str, ProblemLike]] = {}
    for position, problem in enumerate(as_problems(problems)):
        by_dimension.setdefault(problem.dimension, {})[str(position)] = problem
    if not by_dimension:
        raise InputError("Give at least one problem.")
    sets = study.table("instance_sets")
    members = {d: _training_set(sets, d, trained_on) for d in by_dimension}
    tables = (_choices(study, features, named, members[d]) for d, named in by_dimension.items())
    return pd.concat(tables).sort_values("problem", ignore_index=True)


def _training_set(
    sets: pd.DataFrame, dimension: int, trained_on: tuple[str, int, int] | None
) -> pd.DataFrame:
    """Return the rows of the members of one set."""
    if (rows := sets[sets["dimension"] == dimension]).empty:
        known = listing(f"{d}d" for d in sets["dimension"].unique())
        raise InputError(f"The study has no selector for {dimension}d, only for {known}.")
    by_label = dict(iter(rows.groupby(SET_KEY[1:], sort=False)))
    if trained_on is None:
        return max(by_label.values(), key=len)
    if not isinstance(trained_on, Iterable) or tuple(trained_on) not in by_label:
        known = listing(((m, int(size), int(r)) for m, size, r in by_label), 40)
        raise InputError(f"No selector was trained on {trained_on!r}. The sets are {known}.")
    return by_label[tuple(trained_on)]


def _choices(
    study: StoredStudy,
    features: StudyFeatures,
    problems: Mapping[str, ProblemLike],
    members: pd.DataFrame,
) -> pd.DataFrame:
    label = members[SET_KEY].head(1)
    selector = from_row(study.table("selectors").merge(label).iloc[0])
    aocc = label[["dimension"]].merge(study.table("portfolio_aocc")).set_index(KEY)
    seen, new = features.of(members[KEY], problems)
    groups = group_of(members[KEY].merge(study.table("problems")))
    return pd.DataFrame(
        {
            "problem": list(map(int, problems)),
            "dimension": label["dimension"].item(),
            "algorithm": selector.select(new).to_numpy(),
            "sbs": aocc.columns[single_best(aocc.to_numpy())],
            "remoteness": remoteness(new, seen, groups),
            **label.iloc[0][SET_KEY[1:]],
        }
    )
