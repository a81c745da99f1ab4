from kedro.pipeline import Node, Pipeline

from bbselect.pipelines.instance_selection.nodes import choose_instances, measure_diversity


def create_pipeline() -> Pipeline:
    return Pipeline(
        [
            Node(
                choose_instances,
                inputs=[
                    "problems",
                    "selected_features",
                    "params:instance_selection",
                    "performance",
                ],
                outputs="instance_sets",
                name="choose_instances",
            ),
            Node(
                measure_diversity,
                inputs=["instance_sets", "selected_features"],
                outputs="set_diversity",
                name="measure_diversity",
            ),
        ]
    )
