from kedro.pipeline import Node, Pipeline

from bbselect.pipelines.advice import nodes


def create_pipeline() -> Pipeline:
    return Pipeline(
        [
            Node(
                nodes.generate_unscaled,
                inputs=["problems", "params:advice"],
                outputs="unscaled_problems",
                name="generate_unscaled",
            ),
            Node(
                nodes.run_on_unscaled,
                inputs=["unscaled_problems", "params:performance"],
                outputs="unscaled_runs",
                name="run_on_unscaled",
            ),
            Node(
                nodes.gather_cases,
                inputs=["problems", "performance", "unscaled_problems", "unscaled_runs"],
                outputs="advice_cases",
                name="gather_cases",
            ),
            Node(
                nodes.train_advisors,
                inputs=["advice_cases", "params:performance", "params:advice"],
                outputs="advisors",
                name="train_advisors",
            ),
            Node(
                nodes.pair_with_unseen,
                inputs=["advisors", "advice_cases", "params:performance", "params:advice"],
                outputs="advice_tests",
                name="pair_with_unseen",
            ),
            Node(
                nodes.try_advisors,
                inputs="advice_tests",
                outputs="advice_trials",
                name="try_advisors",
            ),
            Node(
                nodes.try_out_of_distribution,
                inputs=["advisors", "params:advice"],
                outputs="advice_oddities",
                name="try_out_of_distribution",
            ),
        ]
    )
