from kedro.pipeline import Node, Pipeline

from bbselect.pipelines.modeling.nodes import (
    evaluate_selectors,
    tabulate_portfolio,
    train_selectors,
)


def create_pipeline() -> Pipeline:
    data = ["instance_sets", "selected_features", "portfolio_aocc", "params:modeling"]
    return Pipeline(
        [
            Node(
                tabulate_portfolio,
                ["performance", "params:modeling"],
                "portfolio_aocc",
                name="tabulate_portfolio",
            ),
            Node(train_selectors, data, "selectors", name="train_selectors"),
            Node(evaluate_selectors, ["selectors", *data], "gap_closed", name="evaluate_selectors"),
        ]
    )
