"""The study's runs seen by fixed targets: runtime distributions and expected runtimes."""

from functools import partial
from typing import Any

import pandas as pd

from bbselect.reports.page import Block, Plot, Section, Table
from bbselect.reports.runtime_plots import NEVER, ecdf_figure, ert_figure
from bbselect.reports.wording import percent, spelt

_TITLE = "Runtimes to fixed targets"
_TABLE_TARGETS = (0, -2, -4, -6, -8)
_TERMS = (
    "A runtime is the number of evaluations to reach a target, of which there are 51 from 1e2 to "
    "1e-8. The expected runtime (ERT) on a problem is all that its runs spent on the way to the "
    "target, per run that reached it."
)
_ECDF = (
    "Runtime distribution ({}d). Beyond the cross, which marks the budget, a failed run is "
    "followed by random runs on the same problem. A target that none reached stays unreached."
)
_ERT = "The median problem's ERT ({}d): “never” where no run reached the target on most problems."


def compare_runtimes(ecdf: pd.DataFrame, ert: pd.DataFrame) -> Section:
    """Left out when the tables are empty, as for results that come without hitting times."""
    if ecdf.empty or ert.empty:
        return Section(_TITLE)
    blocks: list[Block] = [_TERMS]
    findings = []
    for d, rows in ert.groupby("dimension"):
        curves = _by_panel(ecdf[ecdf["dimension"] == d])
        erts = _by_panel(rows, "ert")
        blocks += [
            Plot(f"runtime_ecdf_{d}d", _ECDF.format(d), partial(ecdf_figure, curves)),
            Plot(f"runtime_ert_{d}d", _ERT.format(d), partial(ert_figure, erts, d, "median ERT")),
            Table(_table(rows), f"Median ERT and success rate by target ({d}d)", folded=True),
        ]
        findings.append(f"In {d}d, {_most_successful(rows)}.")
    return Section(_TITLE, blocks, findings)


def _by_panel(rows: pd.DataFrame, column: str | None = None) -> dict[str, dict[str, Any]]:
    return {
        f"{spelt(kind)} problems": {
            name: part[column].to_numpy() if column else part
            for name, part in of_kind.groupby("algorithm")
        }
        for kind, of_kind in rows.groupby("kind")
    }


def _table(rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows[rows["log_target"].isin(_TABLE_TARGETS)]
    ert = rows["ert"].map("{:,.0f}".format).replace("inf", NEVER)
    cells = rows.assign(
        problems=rows["kind"].map(spelt), cell=ert + rows["success_rate"].map(" ({:.0%})".format)
    )
    table = cells.pivot(index=["problems", "algorithm"], columns="log_target", values="cell")
    return table.iloc[:, ::-1].rename(columns="1e{:g}".format).reset_index()


def _most_successful(rows: pd.DataFrame) -> str:
    last = rows[rows["log_target"] == rows["log_target"].min()]
    best = last.loc[last.groupby("kind")["success_rate"].idxmax()]
    return "; ".join(
        f"on {spelt(row.kind)} problems "
        + (
            f"{row.algorithm} reaches 1e-8 most often, in {percent(row.success_rate)} of its runs"
            if row.success_rate
            else "no run reaches 1e-8"
        )
        for row in best.itertuples()
    )
