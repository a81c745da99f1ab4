"""The section on the study's runtime distributions and expected runtimes."""

from functools import partial
from typing import Any

import pandas as pd

from bbselect.reports.page import Block, Plot, Section, Table
from bbselect.reports.runtime_plots import ecdf_figure, ert_figure
from bbselect.reports.study.shortlist import EVERYONE, Shortlist
from bbselect.reports.wording import (
    RUNTIME_DEFINITION,
    display_name,
    percent,
    runtime_cell,
    some_of,
)

_TITLE = "Runtimes to fixed targets"
_TABLE_TARGETS = (0, -2, -4, -6, -8)
_ECDF = (
    "Runtime distribution ({}d). A cross marks the budget. To its right, restarts are simulated: a "
    "failed run is followed by random runs on the same problem. A target that no run reached "
    "stays unreached."
)
_ERT = (
    "The median ERT over the problems ({}d). It is “never” where, on most problems, no run reached "
    "the target."
)


def compare_runtimes(
    ecdf: pd.DataFrame, ert: pd.DataFrame, shortlist: Shortlist = EVERYONE
) -> Section:
    """Write the section, which is empty for results that come without hitting times."""
    if ecdf.empty or ert.empty:
        return Section(_TITLE)
    blocks: list[Block] = [RUNTIME_DEFINITION]
    findings = []
    ecdf, ert = shortlist.renamed(ecdf), shortlist.renamed(ert)
    for d, every in ert.groupby("dimension"):
        names = every["algorithm"].unique()
        # On top of the shipped results, only the paper's optimizers have runtimes.
        drawn = shortlist.drawn(d, names) or names
        rows = every[every["algorithm"].isin(drawn)]
        curves = _by_panel(ecdf[(ecdf["dimension"] == d) & ecdf["algorithm"].isin(drawn)])
        erts = _by_panel(rows, "ert")
        on_ecdf, on_ert = (caption.format(d) + shortlist.note for caption in (_ECDF, _ERT))
        blocks += [
            Plot(f"runtime_ecdf_{d}d", on_ecdf, partial(ecdf_figure, curves)),
            Plot(f"runtime_ert_{d}d", on_ert, partial(ert_figure, erts, d, "median ERT")),
            Table(_table(rows), f"Median ERT and success rate by target ({d}d)", folded=True),
        ]
        findings.append(f"In {d}d, {_most_successful(every)}.")
    return Section(_TITLE, blocks, findings)


def _by_panel(rows: pd.DataFrame, column: str | None = None) -> dict[str, dict[str, Any]]:
    return {
        f"{display_name(kind)} problems": {
            name: part[column].to_numpy() if column else part
            for name, part in of_kind.groupby("algorithm")
        }
        for kind, of_kind in rows.groupby("kind")
    }


def _table(rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows[rows["log_target"].isin(_TABLE_TARGETS)]
    cells = rows.assign(
        problems=rows["kind"].map(display_name),
        cell=[
            runtime_cell(ert, f" ({rate:.0%})", success_rate=rate)
            for ert, rate in zip(rows["ert"], rows["success_rate"], strict=True)
        ],
    )
    table = cells.pivot(index=["problems", "algorithm"], columns="log_target", values="cell")
    return (
        table.iloc[:, ::-1]
        .rename(columns="1e{:g}".format)
        .reset_index(names=["problems", "optimizer"])
    )


def _most_successful(rows: pd.DataFrame) -> str:
    last = rows[rows["log_target"] == rows["log_target"].min()]
    return "; ".join(
        f"on {display_name(kind)} problems {_successes(rates)}"
        for kind, rates in last.set_index("algorithm").groupby("kind")["success_rate"]
    )


def _successes(rates: pd.Series) -> str:
    if not rates.any():
        return "no run reaches 1e-8"
    most = list(rates.index[rates == rates.max()])
    reach, their = ("reach", "their") if len(most) > 1 else ("reaches", "its")
    return f"{some_of(most)} {reach} 1e-8 most often, in {percent(rates.max())} of {their} runs"
