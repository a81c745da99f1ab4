"""List the problems of suites as rows of a table, and make the problems of such rows again."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from bbselect.errors import InputError, listing
from bbselect.problems.protocol import ProblemLike
from bbselect.problems.suites.choice import choose
from bbselect.problems.suites.own import OwnSuite
from bbselect.problems.suites.registry import SUITES, origin_of
from bbselect.problems.suites.suite import BBOB_ORIGIN, Function, Suite, SuiteProblem
from bbselect.problems.table import KEY, from_table, is_from_suite
from bbselect.running.own_code import OwnCode
from bbselect.running.rounding import check_targets_are_resolved
from bbselect.running.runs import BEST_FOUND, OPTIMUM

UNSCALED_BBOB = "unscaled BBOB"  # the kind `bbob` stands for MA-BBOB's rescaled instances


def list_problems(
    suite: Suite,
    dimensions: Sequence[int],
    functions: Sequence[int | str] | None,
    instances: Sequence[int] | None,
) -> pd.DataFrame:
    """Return a row for each chosen problem. `least_value` is NaN where the suite states none.

    Each problem is evaluated once, so that a broken one shows before any long work starts.
    """
    source = ""
    if isinstance(suite, OwnSuite):
        source = json.dumps({"reference": suite.code.reference, "settings": suite.settings})
        for dimension in dimensions:
            suite.check_is_repeatable(dimension)
    rows = []
    for problem in choose(suite, dimensions, functions, instances):
        problem(problem.box.centre)
        least = problem.least_value
        check_targets_are_resolved(repr(problem), least)
        rows.append(
            {
                "dimension": problem.dimension,
                "problem": problem.name,
                "suite": suite.name,
                "suite_function": problem.function.number,
                "function_name": problem.function.name,
                "instance": problem.instance,
                "least_value": math.nan if least is None else float(least),
                "reference": BEST_FOUND if least is None else OPTIMUM,
            }
        )
    return pd.DataFrame(rows).assign(suite_source=source, suite_version=suite.key)


def with_best_found(listed: pd.DataFrame, searches: pd.DataFrame) -> pd.DataFrame:
    """Fill each unknown least value with the best value that any search has found."""
    _check_names_differ(listed)
    if searches.empty:
        return listed
    best = searches.groupby(KEY)["best_value"].min()
    for dimension, name in best.index[~np.isfinite(best)]:
        raise InputError(f"{name} ({dimension}d) gave NaN or an infinity at every point tried.")
    for (dimension, name), value in best.items():
        check_targets_are_resolved(f"{name} ({dimension}d)", value)
    found = listed.join(best, on=KEY)["best_value"]
    return listed.assign(least_value=listed["least_value"].fillna(found))


def _check_names_differ(listed: pd.DataFrame) -> None:
    """Results are matched to problems by name, and the parts of a name may hold its separator."""
    if listed.empty or not (is_shared := listed.duplicated(KEY, keep=False)).any():
        return
    rows = listed[is_shared]
    raise InputError(
        f"The suites {listing(rows['suite'].unique())} both have a problem "
        f"{rows['problem'].iloc[0]}. Give your suite another `name`."
    )


def as_study_rows(listed: pd.DataFrame) -> pd.DataFrame:
    """Add the columns that every problem of a study has.

    `function` is the BBOB function that a problem is an instance of, in whichever suite, or 0.
    """
    is_bbob = listed["suite"].map(origin_of) == BBOB_ORIGIN
    return listed.assign(
        kind=listed["suite"].replace({"bbob": UNSCALED_BBOB}),
        components=0,
        function=listed["suite_function"].where(is_bbob, 0),
    )


def suite_of(name: str, source: str) -> Suite:
    """Return the suite that a row's `suite` and `suite_source` stand for."""
    if not source:
        return SUITES[name]
    own: Mapping[str, Any] = json.loads(source)
    return OwnSuite(name, OwnCode(own["reference"]), own["settings"])


def suite_problems(rows: pd.DataFrame) -> dict[str, SuiteProblem]:
    """Return the problems of one suite and dimension by name. None of them is built yet."""
    suite = suite_of(*rows[["suite", "suite_source"]].iloc[0])
    is_found = (rows["reference"] == BEST_FOUND) & rows["least_value"].notna()
    return {
        row.problem: SuiteProblem(
            suite,
            Function(int(row.suite_function), row.function_name),
            int(row.instance),
            int(row.dimension),
            float(row.least_value) if found else None,
        )
        for row, found in zip(rows.itertuples(), is_found, strict=True)
    }


def families(
    table: pd.DataFrame, merged: bool = False
) -> Iterator[tuple[int, str, Mapping[str, ProblemLike]]]:
    """Yield the problems of a study in families of one dimension, kind and number of components.

    Shards are cut within a family, so that adding problems to one leaves the others' shards valid.
    If `merged`, all numbers of components form one family, for work that is too quick to be worth
    a shard for each. They take turns in it, so that added problems still come after the others.
    """
    labels = ["dimension", "kind", "components"]
    if merged:
        table = table.iloc[table.groupby(labels).cumcount().argsort(kind="stable")]
    for (dimension, kind, *_), rows in table.groupby(labels[:2] if merged else labels):
        build = suite_problems if is_from_suite(rows).any() else from_table
        yield int(dimension), kind, build(rows)
