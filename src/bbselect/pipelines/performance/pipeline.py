from kedro.pipeline import Node, Pipeline

from bbselect.pipelines.performance.nodes import average_runs, compare_portfolios, run_optimizers
from bbselect.pipelines.performance.runtime_views import summarize_runtimes


def create_pipeline() -> Pipeline:
    return Pipeline(
        [
            Node(
                run_optimizers,
                ["problems", "params:performance", "earlier_instance_sets"],
                "runs",
                name="run_optimizers",
            ),
            Node(average_runs, "runs", "performance", name="average_runs"),
            Node(compare_portfolios, "performance", "portfolios", name="compare_portfolios"),
            Node(
                summarize_runtimes,
                ["runs", "problems"],
                ["runtime_ecdf", "runtime_ert"],
                name="summarize_runtimes",
            ),
        ]
    )
