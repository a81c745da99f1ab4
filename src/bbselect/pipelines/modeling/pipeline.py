from kedro.pipeline import Node, Pipeline

from bbselect.pipelines.modeling.nodes import (
    evaluate_selectors,
    gather_features,
    sample_for_selector,
    tabulate_portfolio,
    train_selectors,
)


def create_pipeline() -> Pipeline:
    data = ["instance_sets", "selector_features", "portfolio_aocc", "params:modeling"]
    return Pipeline(
        [
            Node(
                sample_for_selector,
                ["problems", "params:features", "params:modeling"],
                "selector_feature_shards",
                name="sample_for_selector",
            ),
            Node(
                gather_features,
                ["selected_features", "features", "selector_feature_shards", "params:modeling"],
                "selector_features",
                name="gather_features",
            ),
            Node(
                tabulate_portfolio,
                ["performance", "params:modeling"],
                "portfolio_aocc",
                name="tabulate_portfolio",
            ),
            Node(train_selectors, [*data, "worker_count"], "selectors", name="train_selectors"),
            Node(
                evaluate_selectors,
                ["selectors", "problems", *data],
                "gap_closed",
                name="evaluate_selectors",
            ),
        ]
    )
