from kedro.pipeline import Node, Pipeline

from bbselect.pipelines.generation.nodes import generate_problems


def create_pipeline() -> Pipeline:
    return Pipeline(
        [
            Node(
                generate_problems,
                inputs=["params:generation", "problem_folder"],
                outputs="problems",
                name="generate_problems",
            ),
        ]
    )
