"""The groups of problems by which the report breaks results down."""

import pandas as pd

from bbselect.assessment.function_groups import GROUPS, group_of
from bbselect.reports.wording import counted, display_name

_FEW_COMPONENTS = 5  # the generator makes many problems of each number up to this


def problem_groups(traits: pd.DataFrame) -> pd.Series:
    """Name each problem's BBOB group, its number of components, or else its kind.

    The result is categorical, and has its categories in that order.
    """
    parts = ["kind", "function", "components"]
    distinct = traits[parts].drop_duplicates()
    is_other = ~distinct[["function", "components"]].any(axis=1)
    distinct = distinct.assign(is_other=is_other, is_mixed=distinct["function"] == 0)
    distinct = distinct.sort_values(["is_other", "is_mixed", *parts])
    names = {tuple(row): _name(*row) for row in distinct[parts].to_numpy()}
    labels = [names[row] for row in traits[parts].itertuples(index=False)]
    return pd.Series(pd.Categorical(labels, list(dict.fromkeys(names.values()))), traits.index)


def _name(kind: str, function: int, components: int) -> str:
    if group := group_of("bbob", function):
        return f"{display_name(kind)} f{GROUPS[group][0]}–f{GROUPS[group][-1]}, {group}"
    if components > _FEW_COMPONENTS:
        return f"{_FEW_COMPONENTS + 1} or more components"
    return counted(components, "component") if components else display_name(kind)
