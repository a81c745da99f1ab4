from collections.abc import Iterator

from kedro.pipeline import Node, Pipeline

from bbselect.pipelines.modeling import nodes, transfer_nodes
from bbselect.pipelines.wiring import PLAIN, Wiring

_TESTED = ["selectors", "problems", "instance_sets", "selector_features", "portfolio_aocc"]


def create_pipeline(wiring: Wiring = PLAIN) -> Pipeline:
    steps = [*_features(wiring), *(_after_rounds() if wiring.rounds else _on_all_results())]
    if wiring.transfer:
        steps += _transfer_steps(wiring)
    if wiring.explanations:
        steps.append(
            Node(
                nodes.explain_selectors,
                inputs=["selectors", "instance_sets", "selector_features", "params:modeling"],
                outputs=["feature_importances", "explanations"],
                name="explain_selectors",
            )
        )
    return Pipeline(steps)


def _sampled(wiring: Wiring) -> dict[str, str]:
    """Name the features that are sampled for the selectors, by the argument that takes them."""
    black_box = {"black_box": "selector_feature_shards"} if wiring.black_box_features else {}
    return black_box | ({"own": "own_feature_shards"} if wiring.own_features else {})


def _features(wiring: Wiring) -> Iterator[Node]:
    inputs = {
        "selected": "selected_features",
        "unpruned": "features",
        "parameters": "params:modeling",
        **_sampled(wiring),
    }
    if wiring.black_box_features:
        yield Node(
            nodes.sample_for_selector,
            inputs=["problems", "params:features"],
            outputs="selector_feature_shards",
            name="sample_for_selector",
        )
    if wiring.own_features:
        yield Node(
            nodes.sample_for_own_features,
            inputs=["problems", "params:features", "params:modeling"],
            outputs="own_feature_shards",
            name="sample_for_own_features",
        )
    yield Node(nodes.gather_features, inputs, "selector_features", name="gather_features")


def _on_all_results() -> list[Node]:
    return [
        Node(
            nodes.reserve_problems,
            inputs=["problems", "performance", "params:modeling"],
            outputs="reserved_problems",
            name="reserve_problems",
        ),
        Node(
            nodes.tabulate_portfolio,
            inputs=["performance", "params:modeling", "reserved_problems"],
            outputs="portfolio_aocc",
            name="tabulate_portfolio",
        ),
        _training("portfolio_aocc"),
        Node(
            nodes.evaluate_selectors,
            inputs=[*_TESTED, "params:modeling", "reserved_problems"],
            outputs="gap_closed",
            name="evaluate_selectors",
        ),
    ]


def _after_rounds() -> list[Node]:
    return [
        Node(
            nodes.tabulate_test_results,
            inputs=["performance", "round_performance"],
            outputs="portfolio_aocc",
            name="tabulate_portfolio",
        ),
        Node(
            nodes.estimate_missing_results,
            inputs=["round_performance", "selector_features", "params:modeling"],
            outputs="completed_aocc",
            name="estimate_missing_results",
        ),
        _training("completed_aocc"),
        Node(nodes.evaluate_on_test_problems, _TESTED, "gap_closed", name="evaluate_selectors"),
    ]


def _training(results: str) -> Node:
    return Node(
        nodes.train_selectors,
        inputs=["instance_sets", "selector_features", results, "params:modeling", "worker_count"],
        outputs="selectors",
        name="train_selectors",
    )


def _transfer_steps(wiring: Wiring) -> list[Node]:
    return [
        Node(
            transfer_nodes.tabulate_across_suites,
            inputs=["performance", "problems", "params:modeling"],
            outputs="transfer_aocc",
            name="tabulate_across_suites",
        ),
        Node(
            transfer_nodes.choose_across_suites,
            inputs={
                "problems": "problems",
                "features": "features",
                "performance": "performance",
                "aocc": "transfer_aocc",
                "transfer": "params:transfer",
                "modeling": "params:modeling",
                "pruning": "params:feature_selection",
                "sets": "params:instance_selection",
                **_sampled(wiring),
            },
            outputs="transfer_choices",
            name="choose_across_suites",
        ),
        Node(
            transfer_nodes.score_across_suites,
            inputs=["transfer_choices", "problems", "transfer_aocc", "params:transfer"],
            outputs="transfer_scores",
            name="score_across_suites",
        ),
    ]
