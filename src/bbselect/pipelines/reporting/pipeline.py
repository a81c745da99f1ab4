from collections.abc import Callable

from kedro.pipeline import Node, Pipeline

from bbselect.pipelines.reporting.nodes import compose_report, draw_figures
from bbselect.reports.page import Section
from bbselect.reports.study.correlations import relate_features_to_performance
from bbselect.reports.study.crowding import find_crowded_sets
from bbselect.reports.study.landscapes import describe_landscapes
from bbselect.reports.study.own_solvers import assess_own_solvers
from bbselect.reports.study.provenance import (
    describe_feature_audit,
    describe_run,
    list_settings,
)
from bbselect.reports.study.replication import check_claims, describe_replication
from bbselect.reports.study.runtimes import compare_runtimes
from bbselect.reports.study.selectors import compare_selectors
from bbselect.reports.study.solvers import compare_solvers
from bbselect.reports.study.training_sets import describe_training_sets, tabulate_diversity

_LANDSCAPES = ["problems", "selected_features"]
_EVIDENCE = [
    *("problems", "performance", "portfolios"),
    *("feature_audit", "set_diversity", "gap_closed", "crowded_sets", "params:performance"),
]
_SETTINGS = {
    name: f"params:{name}"
    for name in (
        *("generation", "performance", "features"),
        *("feature_selection", "instance_selection", "modeling"),
    )
}

# The report from top to bottom. Each function turns its inputs into a Section.
SECTIONS: dict[str, tuple[Callable[..., Section], list[str] | dict[str, str]]] = {
    "landscapes": (describe_landscapes, _LANDSCAPES),
    "training_sets": (
        describe_training_sets,
        [*_LANDSCAPES, "instance_sets", "diversity_table", "crowded_sets"],
    ),
    "solvers": (compare_solvers, ["problems", "performance", "portfolios", "portfolio_aocc"]),
    "own_solvers": (assess_own_solvers, ["problems", "performance"]),
    "runtimes": (compare_runtimes, ["runtime_ecdf", "runtime_ert"]),
    "correlations": (relate_features_to_performance, ["selected_features", "performance"]),
    "selectors": (compare_selectors, ["gap_closed", "crowded_sets"]),
    "replication": (describe_replication, ["replication", "problems"]),
    "feature_audit": (describe_feature_audit, ["feature_audit"]),
    "run": (describe_run, ["performance", "features"]),
    "settings": (list_settings, {"results": "performance", **_SETTINGS}),
}


def create_pipeline() -> Pipeline:
    sections = [f"{topic}_section" for topic in SECTIONS]
    return Pipeline(
        [
            Node(
                find_crowded_sets,
                ["instance_sets", "selected_features", "params:instance_selection"],
                "crowded_sets",
                name="find_crowded_sets",
            ),
            Node(
                tabulate_diversity,
                ["set_diversity", "crowded_sets"],
                "diversity_table",
                name="tabulate_diversity",
            ),
            Node(check_claims, _EVIDENCE, "replication", name="check_claims"),
            *(
                Node(write, inputs, section, name=write.__name__)
                for section, (write, inputs) in zip(sections, SECTIONS.values(), strict=True)
            ),
            Node(draw_figures, sections, "figures", name="draw_figures"),
            Node(
                compose_report,
                ["problems", "performance", "params:performance", "figures", *sections],
                "report",
                name="compose_report",
            ),
        ]
    )
