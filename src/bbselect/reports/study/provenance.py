"""The sections on how the results were made: the features, engines, settings and versions."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from bbselect.reports.page import Section, Table, settings_section
from bbselect.reports.study import views
from bbselect.reports.wording import counted, joined
from bbselect.selection.portfolios.tables import FEW_OPTIMIZERS

_MEASURING_PIPELINES = ("generation", "performance", "measure", "features")


def describe_feature_audit(audit: pd.DataFrame) -> Section:
    counts = audit["status"].value_counts()
    dropped = [f"{count} as {status}" for status, count in counts.items() if status != "kept"]
    summary = f"Pruning keeps {counts.get('kept', 0)} of {counted(len(audit), 'feature')}."
    if dropped:
        summary += f" Dropped: {joined(dropped)}."
    every = Table(audit, "Every feature, and what became of it", folded=True)
    return Section("The feature audit", [*_by_feature_set(audit), every], [summary])


def _by_feature_set(audit: pd.DataFrame) -> list[Table]:
    """Count the features by set, if all are named like pflacco's, as in `ic.m0`."""
    if not audit["feature"].str.contains(".", regex=False).all():
        return []
    sets = audit["feature"].str.partition(".")[0].rename("feature set")
    counts = pd.crosstab(sets, audit["status"]).sort_index(axis=1, key=lambda name: name != "kept")
    return [Table(counts.reset_index(), "What became of each feature set.")]


def describe_run(performance: pd.DataFrame, features: pd.DataFrame) -> Section:
    """List the engines that the stored results name, since the settings may have changed."""
    columns = ["algorithm", "engine", "runs"]
    rows = performance.reindex(columns=columns).fillna({"engine": "not recorded"})
    table = rows.groupby(columns[:2], as_index=False).agg(
        problems=("runs", "size"), runs=("runs", lambda runs: runs.sum(min_count=1))
    )
    engines = features.reindex(columns=["engine"])["engine"].dropna().unique()
    return Section(
        "Engines",
        [
            f"The engine behind the features: {joined(sorted(engines) or ['not recorded'])}.",
            Table(
                table.rename(columns={"algorithm": "optimizer"}),
                "The engine behind each optimizer's results, over all dimensions.",
                {"problems": ",", "runs": ",.0f"},
                folded=len(table) > FEW_OPTIMIZERS,
                missing="not recorded",
            ),
        ],
    )


def list_settings(
    performance: pd.DataFrame, settings: Mapping[str, Any], versions: Mapping[str, str]
) -> Section:
    """List the settings of each pipeline that had a part in these results."""
    if views.is_imported(performance):
        settings = {
            name: part for name, part in settings.items() if name not in _MEASURING_PIPELINES
        }
    return settings_section(settings, versions)
