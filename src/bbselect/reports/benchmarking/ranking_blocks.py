"""The ranking of one comparison, Friedman's test, and one optimizer against each other one."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

import numpy as np
import pandas as pd

from bbselect.assessment.comparison import Comparison
from bbselect.assessment.significance import SIGNIFICANCE_LEVEL
from bbselect.assessment.suite_results import MOST_SHOWN, SuiteResults
from bbselect.reports.benchmarking import verdicts, views
from bbselect.reports.benchmarking.rank_plot import critical_difference_figure
from bbselect.reports.page import Block, Composite, Heading, Plot, Table
from bbselect.reports.wording import AOCC_FORMAT, span_cell
from bbselect.running.runs import BEST_FOUND

_RANKS = (
    "Critical-difference plot. A black bar joins optimizers whose mean ranks Nemenyi's test does "
    "not tell apart."
)
_BY_PRECISION = (
    "The optimizers are ranked by their {}, which also tells runs apart that reach no target."
)
_BEST_FOUND = "Where no optimum was given, precision is measured from the best value of any run."
_SPEEDUPS = (
    "How many times fewer evaluations {0} needs than each rival, on the targets that both reach. "
    "Below 1, it needs more. The last three columns are shares of all targets."
)
_CUT = (
    "Some runs are longer than {:,} evaluations. The ranking and the comparisons of pairs count "
    "only that many, and are read from the hitting times. The tables of ERTs and the runtime "
    "distributions use the whole runs."
)


def ranking_blocks(suite: SuiteResults, comparison: Comparison) -> Iterator[Block]:
    yield Heading("Ranking", "ranking")
    notes = [verdicts.scope(comparison)] * (len(comparison.algorithms) > 1)
    if comparison.measure == "precision":
        notes.append(_BY_PRECISION.format(verdicts.measure_name(comparison)))
    if comparison.is_cut:
        notes.append(_CUT.format(comparison.budget))
    if "reference" in comparison.runs and (comparison.runs["reference"] == BEST_FOUND).any():
        notes.append(_BEST_FOUND)
    if notes:
        yield " ".join(notes)
    caption = (
        f"Ranked by {verdicts.measure_name(comparison)} within {comparison.budget:,} evaluations."
    )
    rows = _ranking_rows(comparison)
    formats = dict.fromkeys(rows.select_dtypes(float), ".2e")
    formats |= {"mean AOCC": AOCC_FORMAT, "mean rank": ".2f"}
    yield from optimizer_tables(suite, rows, caption, formats)
    yield from _friedman_blocks(suite, comparison)
    if len(comparison.algorithms) > 1:
        yield from _test_blocks(suite, comparison)
        yield from _speedup_tables(suite, comparison.versus)


def optimizer_tables(
    suite: SuiteResults, rows: pd.DataFrame, caption: str, formats: Mapping[str, str]
) -> Iterator[Table]:
    """Tabulate the optimizers, named in the first column. Of many, all but the first fold away."""
    shown = rows[(np.arange(len(rows)) < MOST_SHOWN) | (rows.iloc[:, 0] == suite.options.focus)]
    yield Table(shown, caption, formats)
    if len(shown) < len(rows):
        yield Table(rows, f"The same table with all {len(rows):,} rows", formats, folded=True)


def _ranking_rows(comparison: Comparison) -> pd.DataFrame:
    ranking = comparison.ranking
    standing = "best" if len(comparison.scores.leaders) == 1 else "undecided"
    final = f"final {comparison.description.precision}, geometric mean"
    rows = pd.DataFrame(
        {
            "optimizer": ranking["algorithm"],
            "standing": ranking["is_best_or_tied"].map({True: standing, False: "behind"}),
            "mean AOCC": ranking["aocc"],
            final: ranking["precision"],
            "mean rank": ranking["mean_rank"],
        }
    )
    return rows if len(rows) > 1 else rows.drop(columns=["standing", "mean rank"])


def _friedman_blocks(suite: SuiteResults, comparison: Comparison) -> Iterator[Block]:
    if (test := comparison.scores.friedman) is None:
        return
    finds = "finds" if test.p_value < SIGNIFICANCE_LEVEL else "does not find"
    p_value = f"= {test.p_value:.2g}" if test.p_value >= 1e-4 else "< 0.0001"
    yield (
        f"Friedman's test {finds} that the optimizers rank differently over the "
        f"{len(comparison.functions)} functions (χ² = {test.statistic:.1f}, p {p_value}). "
        "Ranks ignore the size of a lead, so their order can differ from that of the means."
    )
    ranks = comparison.scores.mean_ranks[suite.shown_in(comparison)]
    styles = views.styles_of(suite, comparison)
    yield Plot(
        f"{suite.name}_ranks_{comparison.dimension}d",
        _RANKS + views.shortlist_note(suite),
        partial(critical_difference_figure, ranks, test.critical_difference, styles),
    )


def _test_blocks(suite: SuiteResults, comparison: Comparison) -> Iterator[Block]:
    table = comparison.versus
    first = table["algorithm"].iloc[0]
    lead = "lead in AOCC" if comparison.measure == "aocc" else "lead in powers of ten"
    test = "Wilcoxon's signed-rank test" if comparison.scores.over_functions else "a rank-sum test"
    family = "rivals" if comparison.focus else f"all pairs, since the results chose {first}"
    caption = (
        f"{first} against each rival. An interval holds for one rival alone. The p-value is "
        f"stricter: it is that of {test}, corrected by Holm's method for the number of {family}. "
        "The last three columns count functions, by a corrected rank-sum test on each."
    )
    tests = {
        "rival": table["rival"],
        lead: table["lead"],
        "95% interval": _intervals(table, "lead", "{:z.3f}".format),
        "A12": table["a12"],
        "p (Holm)": table["p_holm"],
    } | {name: table[name] for name in ("wins", "ties", "losses")}
    yield Heading(f"{first} against each other optimizer", "tests")
    formats = {lead: "z.3f", "A12": ".2f", "p (Holm)": ".2g"}
    yield from optimizer_tables(suite, pd.DataFrame(tests), caption, formats)


def _speedup_tables(suite: SuiteResults, table: pd.DataFrame) -> Iterator[Table]:
    if table["speedup"].isna().all():
        return
    first = table["algorithm"].iloc[0]
    shares = {
        "both reach": table["reached_by_both"],
        f"only {first} reaches": table["reached_by_algorithm_only"],
        "only the rival does": table["reached_by_rival_only"],
    }
    speedups = {
        "rival": table["rival"],
        "times fewer": table["speedup"],
        "95% interval": _intervals(table, "speedup", verdicts.times),
    } | shares
    formats = dict.fromkeys(shares, ".0%") | {"times fewer": ",.2f"}
    yield from optimizer_tables(suite, pd.DataFrame(speedups), _SPEEDUPS.format(first), formats)


def _intervals(
    table: pd.DataFrame, column: str, write: Callable[[float], str]
) -> list[Composite | None]:
    ends = zip(table[f"{column}_low"], table[f"{column}_high"], strict=True)
    return [span_cell(low, high, write) for low, high in ends]
