from kedro.pipeline import Node, Pipeline

from bbselect.pipelines.modeling.nodes import (
    evaluate_selectors,
    gather_features,
    sample_for_selector,
    tabulate_portfolio,
    train_selectors,
)
from bbselect.pipelines.wiring import PLAIN, Wiring


def create_pipeline(wiring: Wiring = PLAIN) -> Pipeline:
    sampling = Pipeline([])
    if wiring.black_box_features:
        sampling = Pipeline(
            [
                Node(
                    sample_for_selector,
                    inputs=["problems", "params:features"],
                    outputs="selector_feature_shards",
                    name="sample_for_selector",
                ),
            ]
        )
    return Pipeline(
        [
            sampling,
            Node(
                gather_features,
                inputs=["selected_features", "features", "params:modeling", *sampling.outputs()],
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
                    "portfolio_aocc",
                    "params:modeling",
                    "worker_count",
                ],
                outputs="selectors",
                name="train_selectors",
            ),
            Node(
                evaluate_selectors,
                inputs=[
                    "selectors",
                    "problems",
                    "instance_sets",
                    "selector_features",
                    "portfolio_aocc",
                    "params:modeling",
                ],
                outputs="gap_closed",
                name="evaluate_selectors",
            ),
        ]
    )
