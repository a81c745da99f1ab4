from kedro.pipeline import Node, Pipeline

from bbselect.pipelines.performance.nodes import (
    choose_solver_problems,
    compare_portfolios,
    measure_performance,
    measure_runtimes,
    run_optimizers,
)
from bbselect.pipelines.performance.rounds import steps_for_rounds
from bbselect.pipelines.wiring import PLAIN, Wiring


def create_pipeline(wiring: Wiring = PLAIN) -> Pipeline:
    only_on = Pipeline([])
    if wiring.only_on:
        only_on = Pipeline(
            [
                Node(
                    choose_solver_problems,
                    inputs=[
                        "problems",
                        "selected_features",
                        "params:instance_selection",
                        "params:performance",
                    ],
                    outputs="solver_problems",
                    name="choose_solver_problems",
                ),
            ]
        )
    problems = "test_problems" if wiring.rounds else "problems"
    return only_on + Pipeline(
        [
            steps_for_rounds(wiring) if wiring.rounds else Pipeline([]),
            Node(
                run_optimizers,
                inputs=[problems, "params:performance", *only_on.outputs()],
                outputs="runs",
                name="run_optimizers",
            ),
            Node(
                measure_performance,
                inputs=["runs", "params:measure", "params:performance"],
                outputs="performance",
                name="average_runs",
            ),
            Node(
                compare_portfolios,
                inputs="performance",
                outputs="portfolios",
                name="compare_portfolios",
            ),
            Node(
                measure_runtimes,
                inputs=["runs", problems, "params:measure", "params:performance"],
                outputs=["runtime_ecdf", "runtime_ert"],
                name="summarize_runtimes",
            ),
        ]
    )
