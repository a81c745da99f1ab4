from kedro.pipeline import Node, Pipeline

from bbselect.pipelines import performance
from bbselect.pipelines.analysis import from_measurements_to_report
from bbselect.pipelines.redraw.nodes import add_to_shipped, restore_results, run_added_solvers
from bbselect.pipelines.wiring import PLAIN, Wiring


def create_pipeline(wiring: Wiring = PLAIN) -> Pipeline:
    only_on = Pipeline([])
    if wiring.only_on:
        only_on = performance.create_pipeline(wiring).only_nodes_with_outputs("solver_problems")
    return Pipeline(
        [
            Node(
                restore_results,
                inputs=[
                    "shipped_method",
                    "params:generation",
                    "params:performance",
                    "params:features",
                    "shipped_problems",
                    "shipped_features",
                    "shipped_runtime_ecdf",
                    "shipped_runtime_ert",
                ],
                outputs=["problems", "features", "runtime_ecdf", "runtime_ert"],
                name="restore_results",
            ),
            only_on,
            Node(
                run_added_solvers,
                inputs=[
                    "problems",
                    "shipped_performance",
                    "params:performance",
                    *only_on.outputs(),
                ],
                outputs="added_runs",
                name="run_added_solvers",
            ),
            Node(
                add_to_shipped,
                inputs=[
                    "shipped_performance",
                    "added_runs",
                    "params:performance",
                    "params:measure",
                ],
                outputs="performance",
                name="add_to_shipped",
            ),
            from_measurements_to_report(wiring),
        ]
    )
