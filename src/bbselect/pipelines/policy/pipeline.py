from kedro.pipeline import Node, Pipeline

from bbselect.pipelines.policy import nodes


def create_pipeline() -> Pipeline:
    return Pipeline(
        [
            Node(
                nodes.plan_training,
                inputs=["problems", "instance_sets", "params:policy"],
                outputs="policy_training",
                name="plan_training",
            ),
            Node(
                nodes.extract_policy,
                inputs="policy_training",
                outputs="trained_policy",
                name="extract_policy",
            ),
            Node(
                nodes.tabulate_rewards,
                inputs="policy_training",
                outputs="policy_rewards",
                name="tabulate_rewards",
            ),
        ]
    )
