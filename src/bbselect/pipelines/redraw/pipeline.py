from kedro.pipeline import Node, Pipeline

from bbselect.pipelines.analysis import from_measurements_to_report
from bbselect.pipelines.redraw.nodes import add_to_shipped, restore_results, run_added_solvers
from bbselect.pipelines.shipping.pipeline import SETTINGS, TABLES


def create_pipeline() -> Pipeline:
    restored = [name for name in TABLES if name != "performance"]
    return Pipeline(
        [
            Node(
                restore_results,
                ["shipped_method", *SETTINGS, *(f"shipped_{name}" for name in restored)],
                restored,
                name="restore_results",
            ),
            Node(
                run_added_solvers,
                ["problems", "shipped_performance", "params:performance", "earlier_instance_sets"],
                "added_runs",
                name="run_added_solvers",
            ),
            Node(
                add_to_shipped,
                ["shipped_performance", "added_runs", "params:performance"],
                "performance",
                name="add_to_shipped",
            ),
            from_measurements_to_report(),
        ]
    )
