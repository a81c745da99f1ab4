"""The replication table, which sets the paper's claims beside this run's results."""

import pandas as pd

from bbselect.optimizers.registry import PORTFOLIO
from bbselect.problems.table import is_from_suite
from bbselect.reports.page import Section, Table
from bbselect.reports.study import claims, views
from bbselect.reports.study.crowding import without_crowded
from bbselect.reports.wording import joined
from bbselect.selection.rounds.choice import ROUNDS

_PAPER_PROBLEMS = 11_920
_PAPER_BUDGET_FACTOR = 2000
_RULES = (
    "The 95% intervals come from a bootstrap over problems for the optimizers, and otherwise from "
    f"the repetitions of a training set. A number is “close” if it lies within {claims.CLOSE:.0%} "
    "of the paper's, and “agrees” if our interval also contains the paper's number. It is "
    "“undecided” if it is not close but the interval contains the paper's number. A comparison is "
    "“undecided” if its interval contains 0."
)


def check_claims(
    problems: pd.DataFrame,
    performance: pd.DataFrame,
    portfolios: pd.DataFrame,
    audit: pd.DataFrame,
    diversity: pd.DataFrame,
    gap_closed: pd.DataFrame,
    crowded: pd.DataFrame,
    budget_factor: int,
    outlier_level: float,
) -> pd.DataFrame:
    """Check the claims that this run has data for. It must be set up like the paper's."""
    rows: list[claims.Claim] = []
    is_alike = budget_factor == _PAPER_BUDGET_FACTOR and not outlier_level
    is_alike &= "measure" not in performance  # the paper's claims are about AOCC
    is_alike &= not (diversity["method"] == ROUNDS).any()  # and about all problems
    is_alike &= "components" in problems and not is_from_suite(problems).any()
    if is_alike and set(PORTFOLIO) <= set(performance["algorithm"]):
        for dimension, results in performance.groupby("dimension"):
            aocc = results.pivot(index="problem", columns="algorithm", values="aocc")
            bbob = problems.loc[problems["kind"] == "bbob", "problem"]
            is_bbob = aocc.index.to_series().isin(bbob)
            families = views.families(problems, dimension)[aocc.index]
            rows += claims.about_optimizers(aocc[list(PORTFOLIO)], is_bbob, dimension, families)
        rows += claims.about_portfolios(portfolios)
        rows += claims.about_features(audit)
        rows += claims.about_diversity(without_crowded(diversity, crowded))
        rows += claims.about_selectors(without_crowded(gap_closed, crowded))
        rows += claims.about_crowded_sets(crowded)
    return pd.DataFrame(rows, columns=claims.Claim._fields)


def describe_replication(table: pd.DataFrame, problems: pd.DataFrame) -> Section:
    title = "Replication of the paper"
    if table.empty:
        return Section(title)
    counts = joined(f"{n} “{verdict}”" for verdict, n in table["verdict"].value_counts().items())
    finding = f"The verdicts of {len(table)} checks against the paper: {counts}."
    if (count := problems.groupby("dimension").size().min()) < _PAPER_PROBLEMS:
        finding += (
            f" This run has {count:,} problems in a dimension, "
            f"where the paper has {_PAPER_PROBLEMS:,}."
        )
    return Section(title, [Table(table.fillna(""), _RULES)], [finding])
