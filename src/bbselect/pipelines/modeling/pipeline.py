from kedro.pipeline import Node, Pipeline

from bbselect.pipelines.modeling.nodes import (
    estimate_missing_results,
    evaluate_on_test_problems,
    evaluate_selectors,
    explain_selectors,
    gather_features,
    sample_for_own_features,
    sample_for_selector,
    tabulate_portfolio,
    train_selectors,
)
from bbselect.pipelines.wiring import PLAIN, Wiring


def create_pipeline(wiring: Wiring = PLAIN) -> Pipeline:
    optional, sampled = [], {}
    if wiring.black_box_features:
        sampled["black_box"] = "selector_feature_shards"
        optional.append(
            Node(
                sample_for_selector,
                inputs=["problems", "params:features"],
                outputs="selector_feature_shards",
                name="sample_for_selector",
            )
        )
    if wiring.own_features:
        sampled["own"] = "own_feature_shards"
        optional.append(
            Node(
                sample_for_own_features,
                inputs=["problems", "params:features", "params:modeling"],
                outputs="own_feature_shards",
                name="sample_for_own_features",
            )
        )
    if wiring.explanations:
        optional.append(
            Node(
                explain_selectors,
                inputs=["selectors", "instance_sets", "selector_features", "params:modeling"],
                outputs=["feature_importances", "explanations"],
                name="explain_selectors",
            )
        )
    tested = ["selectors", "problems", "instance_sets", "selector_features", "portfolio_aocc"]
    if wiring.rounds:
        trained_on = "completed_aocc"
        evaluation = Node(
            evaluate_on_test_problems, tested, "gap_closed", name="evaluate_selectors"
        )
        optional.append(
            Node(
                estimate_missing_results,
                inputs=["round_performance", "selector_features", "params:modeling"],
                outputs=trained_on,
                name="estimate_missing_results",
            )
        )
    else:
        trained_on, inputs = "portfolio_aocc", [*tested, "params:modeling"]
        evaluation = Node(evaluate_selectors, inputs, "gap_closed", name="evaluate_selectors")
    return Pipeline(
        [
            *optional,
            Node(
                gather_features,
                inputs={
                    "selected": "selected_features",
                    "unpruned": "features",
                    "parameters": "params:modeling",
                    **sampled,
                },
                outputs="selector_features",
                name="gather_features",
            ),
            Node(
                tabulate_portfolio,
                inputs=["performance", "params:modeling"],
                outputs="portfolio_aocc",
                name="tabulate_portfolio",
            ),
            Node(
                train_selectors,
                inputs=[
                    "instance_sets",
                    "selector_features",
                    trained_on,
                    "params:modeling",
                    "worker_count",
                ],
                outputs="selectors",
                name="train_selectors",
            ),
            evaluation,
        ]
    )
